#include "engine/draft/drafttrial.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/problem.h"
#include "engine/problem/stagetrace.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Edges, padding and one channel of four leave this much.
constexpr double enoughCoverage = 0.2;

} // namespace

DraftTrial::DraftTrial(DraftBuilder::Built tried, const std::stop_token& stop) : built(std::move(tried))
{

    const std::string path = pathBeside(built.draft.source, "the draft");
    FileStore files;
    files.add(path, problemText(built.draft, pathBeside(path, "")));
    try {
        const Problem problem = loadProblem({path}, files);
        trace = traceLaunch(traceRequest(problem, {}, {}, 0, built.trialSize), {stop});
    } catch (const InputError& error) {
        trace.failure = error.cause();
    }
}

const BufferUse* DraftTrial::useOf(std::size_t argument) const
{
    const std::string& name = built.draft.arguments[argument].declared.name;
    return trace.find(name) != nullptr ? trace.find(name) : trace.find(name + "_data");
}

double DraftTrial::coverage() const
{
    double best = 0;
    for (std::size_t index = 0; index < built.draft.arguments.size(); ++index) {
        const ProblemDraft::Argument& argument = built.draft.arguments[index];
        const BufferUse* use = useOf(index);
        if (use == nullptr || use->written.accesses == 0)
            continue;
        // A sum, a list and a result for each group are as long as they need to be.
        const auto isPerGroup = std::ranges::count(built.perGroupOutputs, index) > 0;
        const bool isSparse = argument.declared.atomic || argument.record != 0 || isPerGroup;
        best = std::max(best, isSparse ? 1 : use->written.launchBytes / static_cast<double>(use->bytes));
    }
    return std::min(best, 1.0);
}

double DraftTrial::inputShare() const
{
    double inputs = 0;
    double read = 0;
    for (std::size_t index = 0; index < built.draft.arguments.size(); ++index) {
        const BufferUse* use = built.draft.arguments[index].declared.read ? useOf(index) : nullptr;
        inputs += use != nullptr ? 1 : 0;
        read += use != nullptr && use->read.accesses > 0 ? 1 : 0;
    }
    return inputs > 0 ? read / inputs : 1;
}

bool DraftTrial::isSound() const
{
    return trace.ran() && trace.hazards.empty() &&
           ((coverage() >= enoughCoverage && inputShare() > 0) || trace.cutShort);
}

double DraftTrial::merit() const
{
    if (!trace.ran() || !built.isModest)
        return trace.ran() ? -1 : -2;
    // Doing nothing is the easiest way to have no hazards, so work counts first.
    const double work = coverage() >= enoughCoverage ? 2 + coverage() / 10 : coverage() > 0 ? 1 + coverage() : 0;
    return work + inputShare() + 0.5 / (1 + static_cast<double>(trace.hazards.size()));
}

std::vector<std::string> DraftTrial::warnings() const
{
    constexpr std::size_t maxHazards = 3;
    if (!trace.ran())
        return {"The draft was not tried: " + trace.failure + "."};
    std::vector<std::string> found;
    for (std::size_t index = 0; index < std::min(trace.hazards.size(), maxHazards); ++index) {
        const Hazard& hazard = trace.hazards[index];
        const bool isGlobal = hazard.space != MemorySpace::Local && hazard.space != MemorySpace::Private;
        const char* advice = hazard.kind == HazardKind::OutOfBounds && isGlobal
                                 ? "Check its count, and the arguments in its index."
                             : hazard.kind == HazardKind::Race && isGlobal
                                 ? "Check the strides, and the buffers that hold indices."
                                 : "Check the local size, and the macros and arguments that must match it.";
        found.push_back(toString(hazard) + ". " + advice);
    }
    if (trace.cutShort && coverage() < enoughCoverage)
        found.emplace_back("The kernel runs too long for the trial to see whether it fills its output.");
    else if (coverage() == 0)
        found.emplace_back("With these values the kernel writes nothing. Check the arguments that it compares its "
                           "position or its data with.");
    else if (coverage() < enoughCoverage)
        found.push_back(
            formatText("With these values the kernel writes only {:.2g}% of its output. Check its bounds and strides.",
                       100 * coverage()));
    else if (inputShare() == 0 && !trace.cutShort)
        found.emplace_back("With these values the kernel reads none of its input. Check the arguments that it compares "
                           "its position with.");
    return found;
}

} // namespace ndtune
