#include "engine/session/workextent.h"

#include "engine/analysis/launchreach.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/session/workvalues.h"

#include <algorithm>

namespace ndtune {

namespace {

/// A launch that writes less than this share of what it should cover must show that it reads more.
constexpr double leastCoverage = 0.1;

/// Whether the traced launches read much more than a sliver. Absent where unknown.
std::optional<bool> tracesShowWideUse(const SurveyedWork& work)
{
    for (const UnitLaunch& launch : work.launches) {
        const Trace* trace = work.analysis.trace(launch);
        if (trace == nullptr || !trace->limitation().empty())
            return std::nullopt;
        std::uint64_t largest = 0;
        double read = 0;
        for (const BufferUse& use : trace->buffers) {
            largest = std::max(largest, use.bytes);
            read += use.read.launchBytes;
        }
        // A work-item that takes part reads at least a word, unless the buffers are smaller than that.
        if (read >= leastCoverage * static_cast<double>(std::min(largest, 4 * work.survey.workItems)))
            return true;
    }
    return false;
}

/// Whether few values are written because they sum up, or are picked from, the whole of the input.
bool condensesItsInput(const SurveyedWork& work)
{
    std::uint64_t largest = 0;
    for (const UsedBuffer& buffer : work.buffers)
        largest = std::max(largest, buffer.isInput() ? buffer.bytes : 0);
    std::vector<std::uint64_t> inputs;
    for (const UsedBuffer& buffer : work.buffers) {
        if (buffer.isInput() && 4 * buffer.bytes >= largest &&
            leastCoverage * static_cast<double>(buffer.values) >= work.total(&UsedBuffer::written))
            inputs.push_back(buffer.memory);
    }
    const bool combines = !work.analysis.perGroupOutputs(work.baseline.parameters).empty() ||
                          std::ranges::any_of(work.launches, [&](const UnitLaunch& launch) {
                              const KernelFacts* facts = work.analysis.facts(launch.stage, launch.parameters);
                              return facts != nullptr && !facts->atomics.empty();
                          });
    const auto isWide = tracesShowWideUse(work);
    // Without a large input it generates its data, as a Monte Carlo sum does, or it works in place.
    if (inputs.empty())
        return isWide == true || (largest == 0 && combines);
    if (isWide == false)
        return false;
    // A maximum need not change with the input's tail.
    if (isWide == true)
        return combines || work.probe(Probe::Sensitivity, inputs).front() > 0;
    // One column of a picture is spread over the whole input too, but each of its values comes from a few.
    if (const auto changed = static_cast<double>(work.probe(Probe::Scatter, inputs).front()); changed > 0)
        return 2 * changed >= work.total(&UsedBuffer::changed);
    return work.probe(Probe::Sensitivity, inputs).front() > 0;
}

} // namespace

bool coversEnough(const SurveyedWork& work)
{
    const double outputs = work.total(
        &UsedBuffer::values, [](const UsedBuffer& buffer) { return buffer.isKnownOutput || buffer.isWritten(); });
    const double written = work.total(&UsedBuffer::written);
    return written > 0 && written >= leastCoverage * std::min(static_cast<double>(work.survey.workItems), outputs);
}

std::optional<Inconclusive> objectToNoOutput(const SurveyedWork& work)
{
    if (work.total(&UsedBuffer::written) > 0)
        return std::nullopt;
    const std::string outputs = work.names(&UsedBuffer::mayBeWritten);
    if (outputs.empty())
        return Inconclusive{Reason::NoWork,
                            "The kernel writes to no buffer or image, so there is no output to check. Give it one, "
                            "and see that no output has access = \"read\" or is left out by an #if."};
    std::string advice = formatText("The baseline wrote nothing to {}, so no check of its output could fail.", outputs);
    if (work.isCaptured)
        return Inconclusive{Reason::NoWork, advice + " " + adviceOnData(work)};
    const std::string zeros = work.names([](const UsedBuffer& each) {
        return each.isRead && each.wasAllZero && (each.isKnownOutput || !each.mayBeWritten);
    });
    const std::string suspects = work.suspects(Reason::NoWork);
    advice += suspects;
    if (!zeros.empty())
        advice += formatText(" It reads only zeros from {}. {}", zeros, adviceOnData(work));
    else if (suspects.empty())
        advice += " Check the global size, the build options and the data that decides whether it writes.";
    return Inconclusive{Reason::NoWork, advice};
}

std::optional<Inconclusive> objectToSliver(const SurveyedWork& work)
{
    if (work.mayBeSparse() || coversEnough(work) || condensesItsInput(work))
        return std::nullopt;
    return Inconclusive{
        Reason::NoWork,
        formatText("The baseline wrote only {:.0f} of the {:.0f} values of {} with its {} work-items, so its time and "
                   "its output say little.{} If it is meant to write so few, give the buffer sparse = true.",
                   work.total(&UsedBuffer::written), work.total(&UsedBuffer::values, &UsedBuffer::isWritten),
                   work.names(&UsedBuffer::isWritten), work.survey.workItems, work.suspects(Reason::NoWork))};
}

std::optional<Inconclusive> objectToIdleItems(const SurveyedWork& work)
{
    // Enough output for its work-items settles it with no trace.
    if (work.mayBeSparse() || work.launches.size() != 1 ||
        work.total(&UsedBuffer::written) >= LaunchReach::leastShare * static_cast<double>(work.survey.workItems))
        return std::nullopt;
    const UnitLaunch& launch = work.launches.front();
    const KernelFacts* facts = work.analysis.facts(launch.stage, launch.parameters);
    const Trace* trace = facts != nullptr ? work.analysis.trace(launch) : nullptr;
    if (trace == nullptr)
        return std::nullopt;
    const TuningUnit& unit = work.analysis.unit();
    const auto given =
        presentArguments(unit.problem->stages[launch.stage], unit.problem->variables(unit.device, launch.parameters));
    const LaunchReach reach = launchReach(*facts, *trace, [&](std::size_t argument) {
        const bool isMemory = argument < given.size() && given[argument]->kind == ArgumentSpec::Kind::Memory;
        return isMemory ? trace->find(unit.problem->memory[given[argument]->index].name) : nullptr;
    });
    if (!reach.isSliver())
        return std::nullopt;
    return Inconclusive{
        Reason::NoWork,
        formatText("The baseline's {} work-items reach only about {:.0f} values of {}, so most of them are idle or "
                   "repeat each other's work.{} If that is meant, give an output sparse = true.",
                   work.survey.workItems, reach.values, join(reach.buffers, ", "), work.suspects(Reason::NoWork))};
}

} // namespace ndtune
