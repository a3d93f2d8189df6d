#include "engine/session/verifyingexecutor.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/session/disagreement.h"
#include "engine/session/safebaseline.h"
#include "engine/session/stagework.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace ndtune {

namespace {

/// The first ties are those that a report names, so each gets a trace of its own.
constexpr std::size_t maxTracedTies = 4;
/// Larger buffers are not fetched for the sake of better advice.
constexpr std::uint64_t maxInspectedBytes = 256 << 20;

} // namespace

VerifyingExecutor::VerifyingExecutor(RunnerClient& runner, const TuningUnit& unit, SearchRequest& request,
                                     double timeoutSeconds, RunObserver& observer, const std::stop_token& stop)
    : TracingExecutor(runner, unit, request.info.origin, timeoutSeconds, 0, stop), m_observer(observer), m_stop(stop),
      m_guessedLocal(standingDoubt(*unit.problem, Doubt::Kind::Local))
{
    RunInfo& info = request.info;
    if (m_programsHazard)
        warn("the program's own launch has a hazard: " + *m_programsHazard);
    try {
        for (std::string& warning : avoidHazardousBaseline(m_analysis, m_hazards, info))
            warn(std::move(warning));
        m_originIsTrusted = namesItsSizes(m_analysis, info);
        const auto other = m_originIsTrusted && !m_guessedLocal ? std::nullopt : likeliestToDisagree(m_analysis, info);
        if (other && info.space->find(*other))
            request.required.insert(request.required.begin(), *other);
    } catch (const InputError&) {
        // The origin's launch reports it.
    } catch (const Stopped&) {
        // The search sees the stop request itself.
    }
    m_selection.reference = m_origin = info.origin;
}

void VerifyingExecutor::warn(std::string warning)
{
    m_observer.noted(Severity::Warning, warning);
    m_warnings.push_back(std::move(warning));
}

Reference VerifyingExecutor::referenceKind() const
{
    if (m_isCaptured)
        return Reference::Captured;
    const auto& survey = m_survey ? m_survey : m_runner.survey();
    const auto& memory = m_unit.problem->memory;
    const auto lacksReference = [&](const BufferSurvey& buffer) {
        return buffer.changed > 0 && memory.at(buffer.memory).check &&
               std::ranges::count(survey->withReference, buffer.memory) == 0;
    };
    if (!survey || survey->withReference.empty() || std::ranges::any_of(survey->buffers, lacksReference))
        return Reference::Baseline;
    return memory.at(survey->withReference.front()).formula ? Reference::Formula : Reference::File;
}

bool VerifyingExecutor::isReferenceTrusted()
{
    if (referenceKind() != Reference::Baseline)
        return true;
    return !m_guessedLocal && ((m_originIsTrusted && reference().lws == m_origin.lws) ||
                               m_analysis.dependsOnGroup(reference().parameters) == false);
}

std::optional<Inconclusive> VerifyingExecutor::objectToHazard()
{
    const auto hazard = m_hazards.find(reference());
    if (!hazard)
        return std::nullopt;
    return Inconclusive{
        Reason::NothingCompared,
        formatText("The baseline has a hazard, so its output is no reference: {}. Check the buffers' "
                   "counts, the global size and 'args'{}; if those are right, the fault is the kernel's.",
                   *hazard,
                   isReferenceTrusted() ? ""
                   : m_guessedLocal     ? ", and the guessed local size"
                                        : ", and set default_local to the size that you use")};
}

std::optional<Inconclusive> VerifyingExecutor::objectToDraft() const
{
    const auto doubt = standingDoubt(*m_unit.problem, Doubt::Kind::Work);
    if (!doubt)
        return std::nullopt;
    return Inconclusive{Reason::NoWork,
                        formatText("The problem is a draft that has not been corrected. {} If it is right as it "
                                   "is, delete [doubts.work] at {}.",
                                   printable(doubt->text), shortPlace(doubt->place))};
}

std::optional<Inconclusive> VerifyingExecutor::assessBaseline(const Configuration&, const std::stop_token& stop)
{
    // A resumed search has launched nothing yet.
    if (const std::array launches{Launch{reference(), true}}; !m_runner.survey())
        RunnerExecutor::launch(launches, [](const Outcome&) {}, stop);
    m_survey = m_runner.survey();
    if (!m_survey)
        return std::nullopt;
    const Configuration baseline = reference();
    const Prober probe = [&](Probe kind, const std::vector<std::uint64_t>& memory) {
        return runProbe(m_runner, {m_selection, kind, baseline, memory}, m_stop);
    };
    m_work = assessWork({m_analysis, baseline, *m_survey, m_isCaptured, probe});
    if (!m_work->objection && m_unit.isJoint())
        m_work->objection = objectToIdleStage(m_runner, m_unit, baseline, m_selection.timeoutSeconds, m_stop);
    if (!m_work->objection)
        m_work->objection = objectToDraft();
    for (std::string& warning : std::exchange(m_work->warnings, {}))
        warn(std::move(warning));
    // Where the size may be to blame, other sizes are tried first: that they disagree is the better advice.
    auto objection = m_work->objection && isReferenceTrusted() ? m_work->objection : objectToHazard();
    m_endedEarly = objection.has_value();
    return objection;
}

std::optional<Outcome> VerifyingExecutor::findSkippedWrites(const Configuration& configuration)
{
    if (!m_work || m_work->overwrites.empty())
        return std::nullopt;
    std::vector<std::uint64_t> memory;
    for (const auto& [index, count] : m_work->overwrites)
        memory.push_back(index);
    const auto counts = runProbe(m_runner, {m_selection, Probe::Overwrites, configuration, memory}, m_stop);
    for (std::size_t place = 0; place < memory.size(); ++place) {
        if (const std::uint64_t wanted = m_work->overwrites[memory[place]]; counts[place] < wanted)
            return Outcome{.status = Status::Wrong,
                           .detail = formatText("it leaves {} values of {} unwritten, which happen to be right already",
                                                wanted - counts[place],
                                                inQuotes(m_unit.problem->memory[memory[place]].name))};
    }
    return std::nullopt;
}

std::optional<Outcome> VerifyingExecutor::vet(const Configuration& configuration, const std::stop_token&)
{
    if (auto hazard = m_hazards.find(configuration))
        return Outcome{.status = Status::Hazard, .detail = std::move(*hazard)};
    return findSkippedWrites(configuration);
}

void VerifyingExecutor::conclude(const Run& run, Result& result)
{
    const auto inspect = [&](const Configuration& configuration) {
        std::uint64_t bytes = 0;
        for (const BufferSurvey& buffer : m_survey->buffers)
            bytes += buffer.bytes;
        try {
            if (bytes <= maxInspectedBytes)
                return m_runner.inspect({m_selection, configuration}, m_stop);
        } catch (const WorkFailed&) {
            // The advice does without.
        }
        return std::vector<BufferStates>();
    };
    judgeDisagreement(m_analysis, run, reference(), {isReferenceTrusted(), m_guessedLocal}, inspect, result);
    if (result.reason == Reason::SizesDisagree)
        return;
    if (m_work->objection)
        return result.makeInconclusive(*m_work->objection);
    if (result.fixedSize && m_guessedLocal && !isReferenceTrusted())
        return result.makeInconclusive(
            {Reason::NothingCompared, "No other size was compared with this one. " + adviceOnGuess(*m_guessedLocal)});
    if (m_work->isUnchecked) {
        const std::string leader =
            result.verdict != Verdict::Faster
                ? ""
                : formatText(" {} took {} against the baseline's {}, but may be wrong.", toString(result.best),
                             formatMilliseconds(result.bestMs), formatMilliseconds(result.baselineMs));
        return result.makeInconclusive(
            {Reason::NothingCompared,
             formatText(
                 "Every buffer that the kernel writes has check = false, so no output was compared.{} Check one "
                 "of them, with a tolerance, order = \"free\" or reduce where it needs that, or add the stage that "
                 "reads it.",
                 leader)});
    }
    std::size_t place = 0;
    std::erase_if(result.ties, [&](const Configuration& tie) {
        const bool isLikeBest = m_analysis.dependsOnGroup(reference().parameters) == false &&
                                tie.parameters == result.best.parameters &&
                                std::ranges::none_of(m_unit.stageLaunches(tie), &UnitLaunch::isPadded);
        return !isLikeBest && (place++ < maxTracedTies ? m_hazards.find(tie) : m_hazards.screen(tie)).has_value();
    });
}

void VerifyingExecutor::explainFailure(const Run& run, Result& result)
{
    const auto trial = run.find(m_origin);
    const Status status = trial ? run.trials()[*trial].status : Status::BuildError;
    if (status == Status::BuildError || status == Status::LaunchError)
        return;
    if (const auto hazard = m_hazards.find(m_origin))
        result.failure +=
            formatText("\nThe likely cause: {}. Check the buffers' counts, the global size and 'args'.", *hazard);
}

void VerifyingExecutor::annotate(const Run& run, Result& result, const std::stop_token&)
{
    try {
        if (m_work && !m_endedEarly && !result.stopped && result.verdict != Verdict::Failed)
            conclude(run, result);
        else if (result.verdict == Verdict::Failed && !result.stopped)
            explainFailure(run, result);
    } catch (const Stopped&) {
        result.makeInconclusive({Reason::NothingCompared, "The search was stopped before its checks were complete."});
        result.stopped = true;
    }
    result.reference = referenceKind();
    std::ranges::copy(m_analysis.checksNotMade(), std::back_inserter(result.checksNotMade));
    result.warnings.insert(result.warnings.begin(), m_warnings.begin(), m_warnings.end());
}

} // namespace ndtune
