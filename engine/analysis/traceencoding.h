#pragma once

#include "engine/analysis/encoding.h"
#include "engine/analysis/traceprofile.h"
#include "engine/analysis/tracerequest.h"

#include <cereal/types/memory.hpp>

namespace ndtune {

template <typename Archive>
void serialize(Archive& archive, TracedMemory& memory)
{
    TracedImage& image = memory.image;
    archive(memory.name, memory.bytes, memory.parent, memory.offset, memory.content, memory.random, memory.pattern,
            image.channels, image.channelType, image.pixelBytes, image.width, image.height, image.depth, image.layers,
            image.rowPitch);
}

template <typename Archive>
void serialize(Archive& archive, RandomFill& fill)
{
    archive(fill.seed, fill.low, fill.high, fill.scalar);
}

template <typename Archive>
void serialize(Archive& archive, TracedArgument& argument)
{
    archive(argument.kind, argument.number, argument.numbers, argument.bytes);
}

template <typename Archive>
void serialize(Archive& archive, TracedLaunch& launch)
{
    archive(launch.source, launch.options, launch.kernel, launch.dimensions, launch.gws, launch.offset, launch.lws,
            launch.lwsIsAssumed, launch.isSliced, launch.isRepeated, launch.usesHalves, launch.arguments,
            launch.mayWrite);
}

template <typename Archive>
void serialize(Archive& archive, TraceRequest& request)
{
    archive(request.memory, request.earlier, request.launch, request.warp.lanes, request.warp.sectorBytes,
            request.warp.lineBytes, request.withAxes);
}

template <typename Archive>
void serialize(Archive& archive, Hazard& hazard)
{
    archive(hazard.kind, hazard.place, hazard.buffer, hazard.space, hazard.access, hazard.workItem, hazard.offset,
            hazard.bufferBytes, hazard.otherPlace);
}

template <typename Archive>
void serialize(Archive& archive, BufferUse& use)
{
    archive(use.name, use.bytes, use.unchangedWrites, use.repeatedWrites, use.notFiniteWrites);
    for (Traffic* traffic : {&use.read, &use.written})
        archive(traffic->accesses, traffic->bytes, traffic->begin, traffic->end, traffic->launchBytes);
}

template <typename Archive>
void serialize(Archive& archive, Trace& trace)
{
    archive(trace.gws, trace.lws, trace.usesGroup, trace.groups, trace.tracedGroups, trace.finishedItems,
            trace.writingItems, trace.writingShare, trace.cutShort, trace.guessedBuffers, trace.hazards, trace.buffers);
}

template <typename Archive>
void serialize(Archive& archive, AccessSite& site)
{
    RequestCounts& counts = site.counts;
    archive(site.id, site.place, site.buffer, site.bufferBytes, site.space, site.kind, site.bytes, site.addressFromData,
            site.perItem, site.steps, site.warpOffsets, counts.requests, counts.accesses, counts.sectors, counts.lines,
            counts.usedBytes, counts.bankWays, counts.leastBankWays, counts.groupSectors, counts.groupLines,
            counts.groupBytes);
}

template <typename Archive>
void serialize(Archive& archive, AxisSample& sample)
{
    archive(sample.site, sample.origin, sample.distances);
}

template <typename Archive>
void serialize(Archive& archive, TraceProfile& profile)
{
    archive(profile.trace, profile.kernelPlace, profile.localBytes, profile.hasBarriers, profile.work.instructions,
            profile.work.flops, profile.work.doubleFlops, profile.work.barriers, profile.divergence.share,
            profile.divergence.place, profile.sites, profile.axes.first, profile.axes.samples, profile.axes.divergence);
}

} // namespace ndtune
