#include "engine/session/workcheck.h"

#include "engine/session/workextent.h"
#include "engine/session/workvalues.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Adds them to each buffer's `written`, and gives WorkAssessment::overwrites.
std::map<std::uint64_t, std::uint64_t> countOverwrites(SurveyedWork& work)
{
    constexpr std::size_t maxProbedBuffers = 8; // each takes a launch
    std::vector<std::uint64_t> probed;
    for (const UsedBuffer& buffer : work.buffers) {
        if (buffer.mayBeWritten && buffer.changed < buffer.values && probed.size() < maxProbedBuffers)
            probed.push_back(buffer.memory);
    }
    std::map<std::uint64_t, std::uint64_t> overwrites;
    const auto counts = probed.empty() ? probed : work.probe(Probe::Overwrites, probed);
    for (std::size_t place = 0; place < probed.size(); ++place) {
        UsedBuffer& buffer = *std::ranges::find(work.buffers, probed[place], &UsedBuffer::memory);
        buffer.written += counts[place];
        if (counts[place] > 0 && buffer.spec->check && buffer.spec->reduction == MemorySpec::Reduction::None &&
            !buffer.spec->freeOrder)
            overwrites[buffer.memory] = counts[place];
    }
    return overwrites;
}

} // namespace

WorkAssessment assessWork(SurveyedWork work)
{
    WorkAssessment assessment;
    if (work.total(&UsedBuffer::changed) == 0 || (!work.mayBeSparse() && !coversEnough(work)))
        assessment.overwrites = countOverwrites(work);
    for (const auto object : {objectToNoOutput, objectToBlankInputs, objectToSliver, objectToIdleItems}) {
        if (!assessment.objection)
            assessment.objection = object(work);
    }
    if (!assessment.objection)
        assessment.objection = objectToNotFinite(work, assessment.warnings);
    if (!assessment.objection)
        assessment.objection = objectToConstantOutput(work);
    const auto isCompared = [](const UsedBuffer& buffer) { return buffer.isWritten() && buffer.spec->check; };
    assessment.isUnchecked = !work.survey.isCheckedLater && std::ranges::none_of(work.buffers, isCompared);
    return assessment;
}

} // namespace ndtune
