#include "engine/search/budgetedexecutor.h"

#include "engine/base/error.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// What a driver takes to enqueue a launch and report on it.
constexpr double enqueueMs = 0.015;

double left(const std::optional<std::uint64_t>& limit, std::uint64_t used)
{
    return limit ? static_cast<double>(*limit - std::min(*limit, used)) : HUGE_VAL;
}

} // namespace

BudgetedExecutor::BudgetedExecutor(const SearchRequest& request, Executor& executor, RunObserver& observer,
                                   std::stop_token stop)
    : m_executor(executor), m_observer(observer), m_stop(std::move(stop)), m_traits(executor.traits())
{
    m_run.info = request.info;
    m_traits.buildSlots = std::max(m_traits.buildSlots, 1U);
    m_observer.started(m_run.info);
    for (const Measurement& measurement : request.resumed) {
        record(measurement, true);
        m_earlierSeconds = std::max(m_earlierSeconds, measurement.atSeconds);
    }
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

bool BudgetedExecutor::launch(const std::vector<Configuration>& configurations, Phase phase, std::size_t checked)
{
    std::vector<Configuration> rest = configurations;
    while (!rest.empty()) {
        const std::size_t made = launchBatch(rest, phase, checked);
        if (made == 0 || (made < rest.size() && m_executorHasReference))
            return false;
        rest.erase(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(made));
        checked -= std::min(checked, made);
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
                                          std::size_t checked)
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
        batch.push_back({configuration, known == nullptr || batch.size() < preamble + checked});
    }
    if (batch.size() == preamble || (millisecondsLeft() <= 0 && m_run.launches() > 0))
        return 0;

    m_executorHasReference = true;
    std::stop_source end;
    const std::stop_callback forward(m_stop, [&end] { end.request_stop(); });
    std::size_t received = 0;
    const auto receive = [&](const Outcome& outcome) {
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

void BudgetedExecutor::record(const Measurement& measurement, bool resumed)
{
    const Trial* before = find(measurement.configuration);
    const bool isFresh = before == nullptr;
    const bool hadFailed = !isFresh && before->status != Status::Ok;
    const bool works = trial(m_run.add(measurement)).status == Status::Ok;
    if (works && !m_reference)
        m_reference = m_run.find(measurement.configuration);
    m_estimates.reset();
    ++m_phaseLaunches.at(static_cast<std::size_t>(measurement.phase));
    m_failures += !works && !hadFailed ? 1 : 0;

    const Outcome& outcome = measurement.outcome;
    if (works && (m_fastestMs == 0 || outcome.ms < m_fastestMs))
        m_fastestMs = outcome.ms;
    if (isFresh && m_run.launches() > 1)
        m_freshMs += (works ? std::min(outcome.ms, 4 * m_fastestMs) : m_fastestMs) + outcome.buildMs +
                     outcome.firstLaunchMs + outcome.transferMs + outcome.checkMs;
    if (!isFresh && !outcome.checked)
        m_repeatMs += outcome.transferMs;
    double& expected = isFresh ? m_expected.fresh : m_expected.repeats;
    expected = std::max(0.0, expected - 1);
    m_observer.measured(measurement, resumed);
}

void BudgetedExecutor::reportProgress()
{
    const auto costOf = [this](const Work& work) { return work.fresh * freshMs() + work.repeats * repeatMs(); };
    const auto tried = static_cast<double>(m_run.trials().size());
    const double done = costOf({tried, static_cast<double>(m_run.launches()) - tried});
    double toDo = costOf(m_expected);
    // The clock corrects what the costs leave out, such as round trips.
    const double msPerCost = seconds() * 1000 / done;
    toDo = std::min(toDo, std::max(millisecondsLeft(), 0.0) / msPerCost);
    const bool planned = m_run.trials().size() > 2;
    if (planned)
        m_fraction = std::max(m_fraction, std::min(done / (done + toDo), 0.99));
    m_observer.progressed({.launches = m_run.launches(),
                           .tried = m_run.trials().size(),
                           .failed = m_failures,
                           .candidates = info().space->size(),
                           .fraction = m_fraction,
                           .secondsLeft = planned ? std::optional(toDo * msPerCost / 1000) : std::nullopt});
}

double BudgetedExecutor::launchBudget() const
{
    return std::min(left(info().budget.maxLaunches, 0), m_allowance);
}

double BudgetedExecutor::launchesLeft() const
{
    return stopped() ? 0 : std::max(0.0, launchBudget() - static_cast<double>(m_run.launches()));
}

double BudgetedExecutor::configurationsLeft() const
{
    return left(info().budget.maxConfigs, m_run.trials().size());
}

double BudgetedExecutor::millisecondsLeft() const
{
    return (info().budget.maxSeconds.value_or(HUGE_VAL) - seconds()) * 1000;
}

bool BudgetedExecutor::affords(const Work& work) const
{
    const double ms = m_traits.exact ? 0 : work.fresh * freshMs() + work.repeats * repeatMs() + m_traits.roundTripMs;
    return work.fresh + work.repeats <= launchesLeft() && work.fresh <= configurationsLeft() && ms < millisecondsLeft();
}

std::size_t BudgetedExecutor::affordable(std::size_t wanted, double reserve) const
{
    while (wanted > 0 && !affords({static_cast<double>(wanted), reserve}))
        --wanted;
    return wanted;
}

double BudgetedExecutor::repeatMs() const
{
    const auto repeats = static_cast<double>(m_run.launches() - m_run.trials().size());
    return 1.2 * m_fastestMs + enqueueMs + m_repeatMs / std::max(repeats, 1.0);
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
    const double hiding = std::ceil((isRemote() ? 3 : 2) * m_traits.roundTripMs / eachMs);
    const auto limit = static_cast<double>(std::max(least, most));
    // A small remainder would cost a round trip of its own.
    const double wanted =
        isRemote() && limit <= 1.5 * hiding ? limit : std::clamp(hiding, static_cast<double>(least), limit);
    return static_cast<std::size_t>(std::max(1.0, std::min({wanted, millisecondsLeft() / eachMs / 4, launchesLeft()})));
}

Run BudgetedExecutor::finish(Result result)
{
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
