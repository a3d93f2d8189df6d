#include "engine/remote/messages.h"

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace {

/// Knows how long its message is.
struct Reader : cereal::PortableBinaryInputArchive {
    Reader(std::istream& stream, std::size_t length) : cereal::PortableBinaryInputArchive(stream), bytes(length) {}
    std::size_t bytes;
};

} // namespace

namespace cereal {

/// The library would allocate whatever length a message claims for a list.
inline void serialize(PortableBinaryInputArchive& archive, SizeTag<size_type&>& tag)
{
    archive(tag.size);
    if (tag.size > static_cast<Reader&>(archive).bytes)
        throw Exception("a list is longer than its message");
}

/// The library would copy any byte into a bool.
inline void load(PortableBinaryInputArchive& archive, bool& flag)
{
    std::uint8_t byte = 0;
    archive(byte);
    if (byte > 1)
        throw Exception("a flag is neither true nor false");
    flag = byte != 0;
}

} // namespace cereal

// The fields of each structure that travels, in order. Any change here needs a new protocol version.
#define NDTUNE_FIELDS(Type, ...)                                                                                       \
    template <typename Archive>                                                                                        \
    void serialize(Archive& archive, Type& m)                                                                          \
    {                                                                                                                  \
        archive(__VA_ARGS__);                                                                                          \
    }

namespace ndtune {

NDTUNE_FIELDS(DeviceInfo, m.name, m.vendor, m.type, m.platform, m.platformVersion, m.version, m.driver, m.extensions,
              m.computeUnits, m.clockMhz, m.maxGroupSize, m.maxItemSizes, m.localMemoryBytes, m.globalMemoryBytes,
              m.maxAllocationBytes, m.cacheBytes, m.cacheLineBytes, m.timerResolutionNs, m.imagePitchAlignment,
              m.maxImageWidth, m.maxImageHeight, m.nonUniformGroups, m.batchSizeModifier, m.floatLanes,
              m.computeCapability, m.warpLanes, m.warpsPerUnit, m.registersPerUnit, m.localMemoryPerUnit)
NDTUNE_FIELDS(KernelInfo, m.maxGroupSize, m.preferredMultiple, m.requiredSize, m.localMemoryBytes, m.privateMemoryBytes,
              m.registers, m.spilledBytes, m.warpsPerUnit)
NDTUNE_FIELDS(ProblemRequest, m.path, m.settings, m.inputs)
NDTUNE_FIELDS(Configuration, m.lws, m.wbsm, m.parameters)
NDTUNE_FIELDS(Launch, m.configuration, m.check)
NDTUNE_FIELDS(Outcome, m.status, m.ms, m.checked, m.detail, m.buildMs, m.firstLaunchMs, m.transferMs, m.checkMs,
              m.stageMs)
NDTUNE_FIELDS(Scope, m.first, m.end, m.coldCaches)
NDTUNE_FIELDS(Choice, m.parameters, m.lws, m.wbsm)
NDTUNE_FIELDS(StageFacts, m.kernel, m.nonUniformGroups, m.copiesImage)
NDTUNE_FIELDS(StageReport, m.gws, m.lws, m.ms, m.launches, m.fallback)
NDTUNE_FIELDS(BufferData, m.name, m.type, m.width, m.height, m.layout, m.bytes)
NDTUNE_FIELDS(PassReport, m.stages, m.buffers)
NDTUNE_FIELDS(BufferSurvey, m.memory, m.values, m.bytes, m.mayBeWritten, m.wasAllZero, m.changed, m.notFinite,
              m.repeated)
NDTUNE_FIELDS(LaunchSurvey, m.buffers, m.workItems, m.isCheckedLater, m.withReference, m.argumentNames)
NDTUNE_FIELDS(BufferStates, m.before, m.expected, m.actual)

namespace message {

template <typename Archive, typename Empty>
    requires std::is_empty_v<Empty>
void serialize(Archive&, Empty&)
{
}

NDTUNE_FIELDS(SendFile, m.hash, m.bytes)
NDTUNE_FIELDS(Open, m.device, m.problem, m.hashes, m.buildLimitSeconds, m.likeAcl)
NDTUNE_FIELDS(Describe, m.parameters, m.withResources)
NDTUNE_FIELDS(Selection, m.serial, m.scope, m.reference, m.timeoutSeconds, m.referenceProven, m.padding)
NDTUNE_FIELDS(LaunchBatch, m.selection, m.launches, m.buildTogether)
NDTUNE_FIELDS(Inspect, m.selection, m.configuration)
NDTUNE_FIELDS(RunProbe, m.selection, m.probe, m.configuration, m.memory)
NDTUNE_FIELDS(RunPass, m.choice, m.buffers, m.repeats, m.timeoutSeconds)
NDTUNE_FIELDS(Done, m.needsRestart)
NDTUNE_FIELDS(Failure, m.cause, m.badInput, m.file, m.line)
NDTUNE_FIELDS(Devices, m.devices, m.cores)
NDTUNE_FIELDS(Outcomes, m.outcomes)
NDTUNE_FIELDS(Fault, m.signal, m.launch, m.stage, m.activity, m.makingReference)

} // namespace message

namespace {

template <typename Message>
std::string write(const Message& message)
{
    std::ostringstream stream;
    cereal::PortableBinaryOutputArchive{stream}(message);
    return std::move(stream).str();
}

template <typename Message>
Message read(std::string payload)
{
    try {
        const std::size_t length = payload.size();
        std::istringstream stream(std::move(payload));
        Message message;
        Reader(stream, length)(message);
        return message;
    } catch (const std::exception&) {
        throw Error("a message that cannot be read");
    }
}

bool isPossible(const Outcome& outcome)
{
    const auto isTime = [](double ms) { return std::isfinite(ms) && ms >= 0; };
    return outcome.status >= Status::Ok && outcome.status <= Status::LaunchError &&
           std::ranges::all_of(
               std::array{outcome.ms, outcome.buildMs, outcome.firstLaunchMs, outcome.transferMs, outcome.checkMs},
               isTime) &&
           std::ranges::all_of(outcome.stageMs, isTime);
}

} // namespace

std::string serialise(const Request& request)
{
    return write(request);
}

std::string serialise(const Reply& reply)
{
    return write(reply);
}

Request parseRequest(std::string payload)
{
    return read<Request>(std::move(payload));
}

Reply parseReply(std::string payload)
{
    Reply reply = read<Reply>(std::move(payload));
    // It would go into the journal, which could then not be read.
    if (const auto* some = std::get_if<message::Outcomes>(&reply);
        some != nullptr && !std::ranges::all_of(some->outcomes, isPossible))
        throw Error("an outcome that no launch can have");
    return reply;
}

} // namespace ndtune
