#include "engine/draft/drafttrial.h"

#include "engine/analysis/traceclient.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/problem.h"
#include "engine/problem/stagetrace.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Edges, padding and one channel of four leave this much.
constexpr double enoughCoverage = 0.2;

std::string hazardWarning(const Hazard& hazard)
{
    const bool isGlobal = hazard.space != MemorySpace::Local && hazard.space != MemorySpace::Private;
    const char* advice = hazard.kind == HazardKind::OutOfBounds && isGlobal
                             ? "Check its count, and the arguments in its index."
                         : hazard.kind == HazardKind::Race && isGlobal
                             ? "Check the strides, and the buffers that hold indices."
                             : "Check the local size, and the macros and arguments that must match it.";
    return toString(hazard) + ". " + advice;
}

} // namespace

DraftTrial::DraftTrial(const KernelFacts& facts, DraftBuilder::Built tried, const std::stop_token& stop)
    : built(std::move(tried))
{
    const std::string path = pathBeside(built.draft.source, "the draft");
    FileStore files;
    files.add(path, problemText(built.draft, pathBeside(path, "")));
    try {
        const Problem problem = loadProblem({path}, files);
        TraceProfile profile = profileLaunch(traceRequest(problem, {}, {}, 0, built.trialSize), {stop});
        trace = std::move(profile.trace);
        for (const AccessSite& site : profile.sites)
            m_sites.insert(site.id);
    } catch (const InputError& error) {
        trace.failure = error.cause();
    }
    m_reach = launchReach(facts, trace, [&](std::size_t argument) { return useOf(argument); });
    measureOutputs(facts);
    double inputs = 0;
    double read = 0;
    for (std::size_t index = 0; index < facts.arguments.size(); ++index) {
        const BufferUse* use = facts.arguments[index].read ? useOf(index) : nullptr;
        inputs += use != nullptr ? 1 : 0;
        read += use != nullptr && use->read.accesses > 0 ? 1 : 0;
    }
    m_inputShare = inputs > 0 ? read / inputs : 1;
}

const BufferUse* DraftTrial::useOf(std::size_t argument) const
{
    const std::string& name = built.draft.arguments[argument].declared.name;
    return trace.find(name) != nullptr ? trace.find(name) : trace.find(name + "_data");
}

void DraftTrial::measureOutputs(const KernelFacts& facts)
{
    constexpr std::uint64_t fewWrites = 16;
    m_isConstant =
        std::ranges::any_of(facts.arguments, [](const ArgumentFacts& each) { return each.read && each.followsItem; });
    for (std::size_t index = 0; index < facts.arguments.size(); ++index) {
        const ProblemDraft::Argument& argument = built.draft.arguments[index];
        const BufferUse* use = useOf(index);
        if (use == nullptr || use->written.accesses == 0)
            continue;
        const Traffic& written = use->written;
        const auto shareOf = [&](std::uint64_t count) {
            return static_cast<double>(count) / static_cast<double>(written.accesses);
        };
        // A sum, a list and a result for each group are as long as they need to be.
        const bool isSparse =
            argument.declared.atomic || argument.record != 0 || std::ranges::count(facts.perGroupOutputs, index) > 0;
        m_coverage = std::clamp(isSparse ? 1 : written.launchBytes / static_cast<double>(use->bytes), m_coverage, 1.0);
        m_mostItemsWrite = m_mostItemsWrite || (trace.writingShare >= 0.5 && shareOf(written.bytes) >= 1);
        // A filter that marks some places writes one value too, but not everywhere.
        const bool repeats = shareOf(use->repeatedWrites) > 0.98 && trace.writingShare > 0.9;
        m_isConstant =
            m_isConstant && written.accesses > fewWrites && (repeats || use->unchangedWrites == written.accesses);
        const bool holdsFloats = argument.type.starts_with("float");
        if (holdsFloats && shareOf(use->notFiniteWrites) > 2.0 / 3)
            m_notFinite = use->name;
    }
}

DraftTrial::Fault DraftTrial::fault() const
{
    if (!trace.ran() || trace.cutShort)
        return Fault::None;
    if (m_coverage == 0)
        return Fault::WritesNothing;
    if (m_reach.isSliver())
        return Fault::Idle;
    if (m_coverage < enoughCoverage && !m_mostItemsWrite)
        return Fault::WritesLittle;
    if (m_inputShare == 0)
        return Fault::ReadsNothing;
    if (!m_notFinite.empty())
        return Fault::NotFinite;
    return m_isConstant ? Fault::Constant : Fault::None;
}

double DraftTrial::hazardCount() const
{
    const bool areUninitialisedReads = !trace.hazards.empty() && trace.hazards[0].kind == HazardKind::UninitialisedRead;
    return areUninitialisedReads ? 0.5 : static_cast<double>(trace.hazards.size());
}

bool DraftTrial::isComplete() const
{
    return isSound() && (m_coverage >= enoughCoverage || trace.cutShort);
}

bool DraftTrial::runsOnlyPartOf(const DraftTrial& other) const
{
    return !trace.cutShort && m_sites != other.m_sites && std::ranges::includes(other.m_sites, m_sites);
}

double DraftTrial::merit() const
{
    if (!trace.ran() || !built.isModest)
        return trace.ran() ? -1 : -2;
    // Doing nothing is the easiest way to have no hazards, so work counts first.
    const double work = m_coverage == 0               ? 0
                        : m_reach.isSliver()          ? 1 + std::log10(std::max(m_reach.share(), 1e-9)) / 10
                        : m_coverage < enoughCoverage ? 1 + m_coverage
                                                      : 2 + m_coverage / 10;
    const double values = !m_notFinite.empty() ? 0 : m_isConstant ? 0.1 : 0.4;
    return work + m_inputShare + (m_coverage > 0 ? values : 0) + 0.5 / (1 + hazardCount());
}

std::string DraftTrial::faultText() const
{
    switch (fault()) {
    case Fault::WritesNothing:
        return "the kernel writes nothing. Check the arguments that it compares its position or its data with.";
    case Fault::Idle:
        return formatText("{} work-items reach only about {:.0f} values of {}. Check the bounds and strides.",
                          volume(trace.gws), m_reach.values, join(m_reach.buffers, ", "));
    case Fault::WritesLittle:
        return formatText("the kernel writes only {:.2g}% of its output. Check its bounds and strides.",
                          100 * m_coverage);
    case Fault::ReadsNothing:
        return "the kernel reads none of its input. Check the arguments that it compares its position with.";
    case Fault::NotFinite:
        return formatText(
            "most of {} is NaN or infinite. Check the guesses, and give the inputs a 'range' or a 'file'.",
            inQuotes(m_notFinite));
    case Fault::Constant:
        return "the kernel writes one constant, or what was there, whatever it reads. Check the guesses, and give the "
               "inputs a 'range' or a 'file'.";
    case Fault::None:
        break;
    }
    return "";
}

ProblemDraft DraftTrial::reviewed() const
{
    constexpr std::size_t maxHazards = 3;
    ProblemDraft draft = built.draft;
    if (!trace.ran())
        markAsUntried(draft, "The draft was not tried: " + trace.failure + ".");
    for (std::size_t index = 0; index < std::min(trace.hazards.size(), maxHazards); ++index)
        draft.warnings.push_back(hazardWarning(trace.hazards[index]));
    if (trace.cutShort && m_coverage < enoughCoverage)
        draft.warnings.emplace_back("The kernel runs too long for the trial to see whether it fills its output.");
    if (fault() != Fault::None) {
        draft.warnings.push_back("With these values " + faultText());
        addDoubt(draft, Doubt::Kind::Work, draft.warnings.back());
    }
    if (built.guessesLocalSize)
        addDoubt(draft, Doubt::Kind::Local,
                 "The source does not state its local size, and " + toString(built.trialSize) + " is a guess.");
    if (draft.warnings.empty())
        draft.trialNote = m_coverage >= enoughCoverage
                              ? "In a trial the kernel filled its output, in bounds."
                              : formatText("In a trial most work-items wrote, in bounds, to {:.2g}% of the output.",
                                           100 * m_coverage);
    return draft;
}

} // namespace ndtune
