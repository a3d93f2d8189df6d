#include "engine/search/budgetedexecutor.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/stopwatch.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// What a driver takes to enqueue a launch and report on it.
constexpr double enqueueMs = 0.015;
/// No local size is this many times faster than the baseline and also quicker than one tick of the timer.
constexpr double ticksThatRuleOutZero = 100;
/// A few very slow candidates say little about what the next one costs.
constexpr double slowestCounted = 4;
/// Costs are estimates, so this share of a time budget is left unplanned.
constexpr double timeMargin = 0.1;
/// A batch holds enough launches to take this many round trips' time, and at most this share of the time left.
constexpr double tripsInBatch = 3;
constexpr double shareOfTimeInBatch = 0.25;
/// Only a finished search reports all of its work as done.
constexpr double almostDone = 0.99;

double left(const std::optional<std::uint64_t>& limit, std::uint64_t used)
{
    return limit ? static_cast<double>(*limit - std::min(*limit, used)) : HUGE_VAL;
}

} // namespace

BudgetedExecutor::BudgetedExecutor(const SearchRequest& request, Executor& executor, RunObserver& observer,
                                   std::stop_token stop)
    : m_executor(executor), m_observer(observer), m_stop(std::move(stop)), m_traits(executor.traits()),
      m_recorded(request.recorded),
      m_clock(request.clock ? request.clock : [watch = Stopwatch()] { return watch.seconds(); })
{
    m_run.info = request.info;
    m_traits.buildSlots = std::max(m_traits.buildSlots, 1U);
    m_observer.started(m_run.info);
    for (const Measurement& measurement : request.resumed) {
        record(measurement, true);
        m_clockOffset = std::max(m_clockOffset, measurement.atSeconds);
    }
    m_clockOffset -= m_clock();
}

const Trial* BudgetedExecutor::find(const Configuration& configuration) const
{
    const auto index = m_run.find(configuration);
    return index ? &trial(*index) : nullptr;
}

const Estimates& BudgetedExecutor::estimates()
{
    if (!m_estimates)
        m_estimates = estimate(m_run, m_traits.exact);
    return *m_estimates;
}

bool BudgetedExecutor::launch(const std::vector<Configuration>& configurations, Phase phase, bool checkRepeats)
{
    std::vector<Configuration> rest = configurations;
    while (!rest.empty()) {
        const std::size_t made = launchBatch(rest, phase, checkRepeats || phase != Phase::Explore);
        if (made == 0 || (made < rest.size() && m_executorHasReference))
            return false;
        rest.erase(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(made));
        std::erase_if(rest, [this](const Configuration& configuration) {
            const Trial* known = find(configuration);
            return known != nullptr && known->status != Status::Ok;
        });
    }
    return true;
}

/// Returns how many it made. It ends at a failure that restarts the executor, so that the launch which makes the
/// reference output anew is the search's own, and counts against the budget.
std::size_t BudgetedExecutor::launchBatch(const std::vector<Configuration>& configurations, Phase phase,
                                          bool checkRepeats)
{
    std::vector<Launch> batch;
    // A new executor, as in a resumed search, must see the reference output before it checks any other.
    if (m_reference && !m_executorHasReference && !m_traits.exact)
        batch.push_back({reference()->configuration, true});
    const std::size_t preamble = batch.size();
    double freshLeft = configurationsLeft();
    for (const Configuration& configuration : configurations) {
        const Trial* known = find(configuration);
        const bool isFresh = known == nullptr && (batch.empty() || batch.back().configuration != configuration);
        if (static_cast<double>(batch.size()) >= launchesLeft() || (isFresh && freshLeft-- < 1))
            break;
        batch.push_back({configuration, known == nullptr || checkRepeats});
    }
    if (batch.size() == preamble || (millisecondsLeft() <= 0 && m_run.launches() > 0))
        return 0;

    m_executorHasReference = true;
    std::stop_source end;
    const std::stop_callback forward(m_stop, [&end] { end.request_stop(); });
    std::size_t received = 0;
    const auto receive = [&](Outcome outcome) {
        refuseZeroTime(outcome);
        const bool warmsUp = received < preamble || (m_run.launches() == 0 && !m_traits.exact);
        record({batch.at(received).configuration, warmsUp ? Phase::WarmUp : phase, outcome, seconds()}, false);
        reportProgress();
        if (outcome.restarts && received >= preamble)
            m_executorHasReference = false;
        if (++received < batch.size() && (millisecondsLeft() <= 0 || !m_executorHasReference))
            end.request_stop();
    };
    try {
        m_executor.launch(batch, receive, end.get_token());
    } catch (const Stopped&) {
        if (!end.stop_requested())
            throw;
    }
    if (received < batch.size() && !end.stop_requested())
        throw Error("the device did not answer every launch");
    return received - std::min(received, preamble);
}

double BudgetedExecutor::tickMs() const
{
    return static_cast<double>(std::max<std::uint64_t>(info().device.timerResolutionNs, 1)) / 1e6;
}

/// Executors report a launch that starts and ends within one tick as one tick for each stage.
void BudgetedExecutor::refuseZeroTime(Outcome& outcome) const
{
    if (outcome.status != Status::Ok || !m_reference || outcome.ms <= 0)
        return;
    const Sample usual = std::ranges::min(reference()->samples, {}, &Sample::ms);
    const auto isZero = [this](double ms, double usualMs) {
        return ms <= tickMs() && usualMs > ticksThatRuleOutZero * tickMs();
    };
    bool zero = isZero(outcome.ms, usual.ms);
    for (std::size_t stage = 0; stage < std::min(outcome.stageMs.size(), usual.stageMs.size()); ++stage)
        zero = zero || (outcome.stageMs[stage] > 0 && isZero(outcome.stageMs[stage], usual.stageMs[stage]));
    if (zero) {
        outcome.status = Status::LaunchError;
        outcome.ms = 0;
        outcome.detail =
            formatText("the driver reported a time of zero, where the baseline takes {}", formatMilliseconds(usual.ms));
    }
}

double BudgetedExecutor::missingChecks(const Configuration& configuration, double wanted) const
{
    return std::max(0.0, wanted - m_checks.at(m_run.find(configuration).value()));
}

std::optional<Inconclusive> BudgetedExecutor::assessBaseline(const Configuration& baseline)
{
    const Stopwatch watch;
    std::optional<Inconclusive> why;
    try {
        why = m_executor.assessBaseline(baseline, m_stop);
    } catch (const Stopped&) {
        // The search sees the stop request itself.
    }
    m_analysisSeconds += watch.seconds();
    return why;
}

bool BudgetedExecutor::vet(const Configuration& configuration)
{
    const Stopwatch watch;
    std::optional<Outcome> veto;
    try {
        veto = m_executor.vet(configuration, m_stop);
    } catch (const Stopped&) {
        // The search sees the stop request itself, and names no winner.
    }
    m_analysisSeconds += watch.seconds();
    if (!veto || veto->status == Status::Ok)
        return true;
    ++m_vetoes;
    record({configuration, Phase::Confirm, *veto, seconds()}, false);
    return false;
}

void BudgetedExecutor::record(const Measurement& measurement, bool resumed)
{
    const Trial* before = find(measurement.configuration);
    const bool isFresh = before == nullptr;
    const bool hadFailed = !isFresh && before->status != Status::Ok;
    const std::size_t index = m_run.add(measurement);
    const bool works = trial(index).status == Status::Ok;
    m_checks.resize(m_run.trials().size());
    m_checks[index] += measurement.outcome.checked ? 1 : 0;
    if (works && !m_reference)
        m_reference = index;
    m_estimates.reset();
    ++m_phaseLaunches.at(static_cast<std::size_t>(measurement.phase));
    m_failures += !works && !hadFailed ? 1 : 0;

    const Outcome& outcome = measurement.outcome;
    if (works && (m_fastestMs == 0 || outcome.ms < m_fastestMs))
        m_fastestMs = outcome.ms;
    if (isFresh && m_run.launches() > 1)
        m_freshMs += (works ? std::min(outcome.ms, slowestCounted * m_fastestMs) : m_fastestMs) + outcome.buildMs +
                     outcome.firstLaunchMs + outcome.transferMs + outcome.checkMs;
    if (!isFresh)
        m_repeatMs += outcome.transferMs + outcome.checkMs;
    double& expected = isFresh                                     ? m_expected.fresh
                       : m_expected.baselines > m_expected.repeats ? m_expected.baselines
                                                                   : m_expected.repeats;
    expected = std::max(0.0, expected - 1);
    m_observer.measured(measurement, resumed);
}

void BudgetedExecutor::reportProgress()
{
    const auto tried = static_cast<double>(m_run.trials().size());
    const double done = costMs({tried, static_cast<double>(m_run.launches()) - tried});
    double toDo = costMs(m_expected);
    // The clock corrects what the costs leave out, such as round trips.
    const double msPerCost = seconds() * 1000 / done;
    toDo = std::min(toDo, std::max(millisecondsLeft(), 0.0) / msPerCost);
    const bool planned = m_run.trials().size() > 2;
    if (planned)
        m_fraction = std::max(m_fraction, std::min(done / (done + toDo), almostDone));
    m_observer.progressed({.launches = m_run.launches(),
                           .tried = m_run.trials().size(),
                           .failed = m_failures,
                           .candidates = info().space->size(),
                           .fraction = m_fraction,
                           .secondsLeft = planned ? std::optional(toDo * msPerCost / 1000) : std::nullopt});
}

double BudgetedExecutor::plannedLaunches() const
{
    const double inTime = m_recorded ? HUGE_VAL : std::max(millisecondsLeft(), 0.0) / repeatMs();
    return std::min({left(info().budget.maxLaunches, 0), m_allowance, static_cast<double>(m_run.launches()) + inTime});
}

double BudgetedExecutor::launchesLeft() const
{
    const double budget = std::min(left(info().budget.maxLaunches, 0), m_allowance);
    return stopped() ? 0 : std::max(0.0, budget - static_cast<double>(m_run.launches()));
}

double BudgetedExecutor::configurationsLeft() const
{
    return left(info().budget.maxConfigs, m_run.trials().size());
}

double BudgetedExecutor::millisecondsLeft() const
{
    return (info().budget.maxSeconds.value_or(HUGE_VAL) - seconds() + m_analysisSeconds) * 1000;
}

bool BudgetedExecutor::affords(const Work& work) const
{
    // The last launch only has to begin in time.
    const double ms = m_traits.exact || m_recorded ? 0 : costMs(work) - repeatMs() + m_traits.roundTripMs;
    const double marginMs = timeMargin * 1000 * info().budget.maxSeconds.value_or(0);
    return work.launches() <= launchesLeft() && work.fresh <= configurationsLeft() &&
           std::max(ms, 0.0) + marginMs < millisecondsLeft();
}

std::size_t BudgetedExecutor::affordable(std::size_t wanted, const Work& reserve) const
{
    // Time that is too short for the reserve may still hold a first candidate and one pair, if that is much faster.
    constexpr double candidateAndPair = 3;
    const bool triesOne = m_run.trials().size() <= (info().baseline == info().origin ? 1U : 2U) &&
                          launchesLeft() >= candidateAndPair && configurationsLeft() >= 1 &&
                          millisecondsLeft() > repeatMs();
    while (wanted > (triesOne ? 1U : 0U) && !affords(reserve + Work{.fresh = static_cast<double>(wanted)}))
        --wanted;
    return wanted;
}

double BudgetedExecutor::costMs(const Work& work) const
{
    const Trial* baseline = find(info().baseline);
    if (baseline == nullptr || baseline->status != Status::Ok)
        baseline = reference();
    const double slowerByMs = baseline != nullptr ? std::max(baseline->medianMs() - m_fastestMs, 0.0) : 0;
    return work.fresh * freshMs() + work.repeats * repeatMs() + work.baselines * (repeatMs() + slowerByMs);
}

double BudgetedExecutor::repeatMs() const
{
    const auto repeats = static_cast<double>(m_run.launches() - m_run.trials().size());
    return m_fastestMs + enqueueMs + m_repeatMs / std::max(repeats, 1.0);
}

double BudgetedExecutor::freshMs() const
{
    const std::size_t tried = m_run.trials().size();
    return tried < 2 ? repeatMs() : m_freshMs / static_cast<double>(tried - 1) + enqueueMs;
}

double BudgetedExecutor::launchesInRoundTrip(double eachMs) const
{
    return isRemote() && eachMs > 0 ? m_traits.roundTripMs / eachMs : 0;
}

std::size_t BudgetedExecutor::batchSize(double eachMs, std::size_t least, std::size_t most) const
{
    const double hiding = std::ceil(tripsInBatch * m_traits.roundTripMs / eachMs);
    const auto limit = static_cast<double>(std::max(least, most));
    // A small remainder would cost a round trip of its own.
    const double wanted =
        isRemote() && limit <= hiding + hiding / 2 ? limit : std::clamp(hiding, static_cast<double>(least), limit);
    return static_cast<std::size_t>(
        std::max(1.0, std::min({wanted, shareOfTimeInBatch * millisecondsLeft() / eachMs, launchesLeft()})));
}

Run BudgetedExecutor::finish(Result result)
{
    m_executor.annotate(m_run, result, m_stop);
    result.seconds = seconds();
    result.stages = m_executor.stages(result.best);
    m_observer.progressed({.launches = m_run.launches(),
                           .tried = m_run.trials().size(),
                           .failed = m_failures,
                           .candidates = info().space->size(),
                           .fraction = result.stopped ? m_fraction : 1,
                           .secondsLeft = 0});
    m_run.result = std::move(result);
    m_observer.finished(m_run);
    return std::move(m_run);
}

} // namespace ndtune
