#include "engine/session/rewritetrials.h"

#include "engine/search/search.h"
#include "engine/session/rewritesizes.h"
#include "engine/space/localsizes.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// What a launch costs beyond the kernel's time, with its restore and its check.
constexpr double launchOverheadMs = 0.3;
/// The time for the launches of one new kernel, which is about that of its build.
constexpr double msForSizes = 120;
constexpr std::size_t repeatedSizes = 2;

std::size_t clampedCount(double wanted, double least, double most)
{
    return static_cast<std::size_t>(std::clamp(wanted, least, most));
}

class Forwarder : public RunObserver {
public:
    explicit Forwarder(std::function<void(const Measurement&)> record) : m_record(std::move(record)) {}
    void measured(const Measurement& measurement, bool) override { m_record(measurement); }

private:
    std::function<void(const Measurement&)> m_record;
};

} // namespace

double usualRewriteSeconds(const DeviceInfo& device, double kernelMs)
{
    // A CPU's compiler takes several times as long, and runs again for each local size.
    return std::clamp(0.2 * kernelMs, device.type == "CPU" ? 30.0 : 8.5, 60.0);
}

RewriteTrials::RewriteTrials(RewriteExecutor& executor, Run& run, const Budget& budget, double earlierSeconds,
                             bool keepsSize, RunObserver& observer, const std::stop_token& stop)
    : m_executor(executor), m_run(run), m_budget(budget), m_hasBudget(budget != Budget()), m_keepsSize(keepsSize),
      m_observer(observer), m_stop(stop), m_earlierSeconds(earlierSeconds),
      m_newSizeMs(run.overheads().firstLaunchMs / static_cast<double>(std::max<std::size_t>(run.trials().size(), 1))),
      m_timed{{{}, run.result->best, run.result->bestMs}}
{
    const double usual = usualRewriteSeconds(run.info.device, run.result->bestMs);
    const double wanted = budget.maxSeconds.value_or(usual);
    // Tracing a kernel with long loops can take most of the time, and rewrites gain most on just such kernels.
    m_budget.maxSeconds = std::max(wanted, m_earlierSeconds + wanted / 2);
}

void RewriteTrials::record(const Measurement& measurement)
{
    Measurement& stamped = m_measurements.emplace_back(measurement);
    stamped.atSeconds = seconds();
    m_run.add(stamped);
    m_observer.measured(stamped, false);
}

void RewriteTrials::launch(const std::vector<Launch>& batch, const std::vector<Phase>& phases)
{
    std::size_t next = 0;
    const auto receive = [&](const Outcome& outcome) {
        record({batch[next].configuration, phases[next % phases.size()], outcome});
        ++next;
    };
    m_executor.launch(batch, receive, m_stop);
    if (m_stop.stop_requested())
        throw Stopped();
    const auto failed =
        std::ranges::count_if(m_run.trials(), [](const Trial& trial) { return trial.status != Status::Ok; });
    m_observer.progressed({.launches = m_run.launches(),
                           .tried = m_run.trials().size(),
                           .failed = static_cast<std::uint64_t>(failed),
                           .candidates = m_run.info.space->size(),
                           .fraction = std::min(seconds() / *m_budget.maxSeconds, 0.99),
                           .secondsLeft = std::max(*m_budget.maxSeconds - seconds(), 0.0)});
}

const TimedRewrite* RewriteTrials::find(const Recipe& recipe) const
{
    const auto found = std::ranges::find(m_timed, recipe, &TimedRewrite::recipe);
    return found != m_timed.end() ? &*found : nullptr;
}

bool RewriteTrials::affords(std::size_t kernels, double share) const
{
    // However slow the compiler, a search without a budget tries a few.
    constexpr std::size_t leastBuilds = 6;
    if (!m_hasBudget && m_timed.size() + kernels <= leastBuilds)
        return true;
    const auto within = [&](const std::optional<std::uint64_t>& limit, std::uint64_t used) {
        return !limit || static_cast<double>(used) <= share * static_cast<double>(*limit);
    };
    return m_clock.seconds() + static_cast<double>(kernels) * m_secondsPerKernel <=
               share * (*m_budget.maxSeconds - m_earlierSeconds) &&
           within(m_budget.maxLaunches, m_run.launches() + 4 * kernels) &&
           within(m_budget.maxConfigs, m_run.trials().size() + 2 * kernels);
}

void RewriteTrials::time(const std::vector<Recipe>& recipes, const TimedRewrite& parent, double share,
                         std::size_t reservedBuilds)
{
    std::vector<Recipe> fresh;
    for (const Recipe& recipe : recipes) {
        if (find(recipe) == nullptr && std::ranges::count(fresh, recipe) == 0 &&
            m_timed.size() + fresh.size() + reservedBuilds <= maxBuilds)
            fresh.push_back(recipe);
    }
    for (std::span<const Recipe> rest = fresh; !rest.empty();) {
        // Until one has been timed, its cost is a guess.
        const bool isFirst = m_timed.size() == 1;
        const bool isSlow = parent.ms > msForSizes / 4;
        std::size_t count = std::min<std::size_t>(rest.size(), isFirst && isSlow ? 1 : m_executor.traits().buildSlots);
        while (count > (isFirst ? 1 : 0) && !affords(count, share))
            --count;
        if (count == 0)
            return;
        const Stopwatch watch;
        timeTogether(rest.first(count), parent);
        m_secondsPerKernel = watch.seconds() / static_cast<double>(count);
        rest = rest.subspan(count);
    }
}

void RewriteTrials::timeTogether(std::span<const Recipe> recipes, const TimedRewrite& parent)
{
    const bool isCounted = m_budget.maxLaunches || m_budget.maxConfigs;
    const std::size_t sizes =
        clampedCount(msForSizes / (parent.ms + m_newSizeMs + launchOverheadMs), 2, isCounted ? 2 : 14);
    std::vector<Launch> batch;
    std::vector<TimedRewrite*> added;
    for (const Recipe& recipe : recipes) {
        const std::string text = toString(recipe);
        const Size3& lws = parent.configuration.lws;
        const Configuration& best = m_timed.front().configuration;
        const LaunchMapping& mapping = m_executor.kernelFor(text).mapping;
        // The parent's groups, in the kernel's own axes, and as they were.
        Size3 turned{};
        for (std::size_t axis = 0; axis < 3; ++axis)
            turned[axis] = lws[static_cast<std::size_t>(std::ranges::find(parent.recipe.order, recipe.order[axis]) -
                                                        parent.recipe.order.begin())];
        const auto favoured = turned == lws ? std::vector{lws, best.lws} : std::vector{Size3{32, 4, 1}, turned};
        for (const Size3& size : m_keepsSize ? std::vector{best.lws} : promisingSizes(m_run, mapping, favoured, sizes))
            batch.push_back({withRecipe({size, 0, best.parameters}, text), true});
        added.push_back(&m_timed.emplace_back(TimedRewrite{recipe, batch.back().configuration}));
    }
    launch(batch, {Phase::Explore});

    batch.clear();
    for (TimedRewrite* timed : added) {
        settle(*timed);
        std::vector<const Trial*> trials;
        for (const Trial& trial : m_run.trials()) {
            if (timed->failure.empty() && trial.status == Status::Ok &&
                trial.configuration.parameters == timed->configuration.parameters)
                trials.push_back(&trial);
        }
        std::ranges::sort(trials, {}, &Trial::medianMs);
        const std::size_t repeats =
            clampedCount(msForSizes / repeatedSizes / (timed->ms + launchOverheadMs), 0, isCounted ? 1 : 4);
        for (std::size_t place = 0; place < std::min(trials.size(), repeatedSizes); ++place)
            batch.insert(batch.end(), repeats, {trials[place]->configuration});
    }
    launch(batch, {Phase::Refine});
    for (TimedRewrite* timed : added)
        settle(*timed);
}

/// A size that cannot be launched is left out. Any other failure, at any size, is the kernel's.
void RewriteTrials::settle(TimedRewrite& timed) const
{
    const Trial* best = nullptr;
    const Trial* failed = nullptr;
    for (const Trial& trial : m_run.trials()) {
        if (trial.configuration.parameters != timed.configuration.parameters)
            continue;
        const auto rank = [](const Trial& each) { return std::pair(each.samples.size() < 2, each.medianMs()); };
        if (trial.status == Status::Ok && (best == nullptr || rank(trial) < rank(*best)))
            best = &trial;
        if (trial.status != Status::Ok && (failed == nullptr || failed->status == Status::LaunchError))
            failed = &trial;
    }
    if (failed != nullptr && (best == nullptr || failed->status != Status::LaunchError)) {
        timed.failure = toString(failed->status) + ": " + failed->detail;
    } else if (best != nullptr) {
        timed.configuration = best->configuration;
        timed.ms = best->medianMs();
    }
}

void RewriteTrials::searchSizes(const Recipe& recipe)
{
    TimedRewrite& timed = *std::ranges::find(m_timed, recipe, &TimedRewrite::recipe);
    const double secondsLeft = *m_budget.maxSeconds - seconds();
    if (m_keepsSize || m_budget.maxLaunches || m_budget.maxConfigs ||
        secondsLeft * 1000 < 20 * (timed.ms + m_newSizeMs))
        return;
    SearchRequest request{.info = m_run.info};
    RunInfo& info = request.info;
    info.rules = rewrittenRules(info.rules, m_executor.kernelFor(toString(recipe)).mapping);
    info.kernelInfo = m_executor.kernelInfo(timed.configuration, m_stop);
    info.rules.kernelGroupLimit = info.kernelInfo.maxGroupSize;
    info.mode = Mode::Auto;
    info.budget = {.maxSeconds = std::min(secondsLeft / 2, *m_budget.maxSeconds / 8)};
    info.baseline = info.origin = timed.configuration;
    info.exclusions.clear();
    std::vector<Configuration> candidates = listLocalSizes(info.rules, {}).legal;
    // The original's space also knows the problem's limits and its local memory.
    std::erase_if(candidates, [&](const Configuration& each) {
        return !recipe.changesLaunch() && !m_run.info.space->find({each.lws, 0, m_run.result->best.parameters});
    });
    for (Configuration& candidate : candidates)
        candidate.parameters = timed.configuration.parameters;
    info.space = std::make_shared<const Space>(Space::of(candidates));

    Forwarder forwarder([&](Measurement measurement) {
        measurement.phase = measurement.phase == Phase::Confirm ? Phase::Refine : measurement.phase;
        record(measurement);
    });
    const Result result = *search(request, m_executor, forwarder, m_stop).result;
    const Configuration before = timed.configuration;
    settle(timed);
    timed.configuration = result.verdict == Verdict::Faster ? result.best : before;
    timed.ms = m_run.trials()[*m_run.find(timed.configuration)].medianMs();
}

std::vector<std::vector<double>> RewriteTrials::compare(const std::vector<Configuration>& configurations, Phase phase)
{
    double roundMs = 0;
    for (const Configuration& configuration : configurations) {
        if (const auto known = m_run.find(configuration))
            roundMs += m_run.trials()[*known].medianMs() + 4 * launchOverheadMs;
    }
    const double msLeft = std::clamp(*m_budget.maxSeconds - seconds(), 0.0, *m_budget.maxSeconds / 10) * 1000;
    double rounds = std::max(msLeft / 2, msForSizes) / roundMs;
    if (const auto limit = m_budget.maxLaunches)
        rounds = std::min(rounds, static_cast<double>(*limit - std::min(*limit, m_run.launches())) /
                                      static_cast<double>(configurations.size() * (phase == Phase::Confirm ? 1 : 3)));
    // The first launch after a change of kernel finds cold caches, which a program's repeated launches do not.
    const bool warmsUp = roundMs < msForSizes / 4 && !m_budget.maxLaunches;
    const std::size_t firstLaunch = m_run.launches();
    std::vector<Launch> batch;
    std::vector<Phase> phases;
    for (std::size_t round = 0; round < clampedCount(rounds, 2, phase == Phase::Confirm ? 20 : 12); ++round) {
        for (std::size_t place = 0; place < configurations.size(); ++place) {
            const Configuration& next = configurations[round % 2 == 0 ? place : configurations.size() - 1 - place];
            // The user's baseline may have other parameters, and so round otherwise.
            const bool isComparable = withRecipe(next, "").parameters == m_timed.front().configuration.parameters;
            batch.insert(batch.end(), warmsUp ? 1 : 0, {next});
            phases.resize(batch.size(), Phase::WarmUp);
            batch.push_back({next, phase == Phase::Confirm && isComparable});
            phases.push_back(phase);
        }
    }
    launch(batch, phases);

    std::vector<std::vector<double>> times;
    for (const Configuration& configuration : configurations) {
        const Trial& trial = m_run.trials()[*m_run.find(configuration)];
        std::vector<double>& own = times.emplace_back();
        for (const Sample& sample : trial.samples) {
            if (sample.launch >= firstLaunch && sample.phase == phase && trial.status == Status::Ok)
                own.push_back(sample.ms);
        }
    }
    for (TimedRewrite& timed : m_timed) {
        const Trial& trial = m_run.trials()[m_run.find(timed.configuration).value()];
        if (timed.failure.empty() && trial.status != Status::Ok)
            timed.failure = toString(trial.status) + ": " + trial.detail;
    }
    return times;
}

Gain RewriteTrials::gain(const std::vector<double>& slowerMs, const std::vector<double>& fasterMs) const
{
    std::vector<std::vector<double>> groups;
    for (const Trial& trial : m_run.trials()) {
        std::vector<double>& logarithms = groups.emplace_back(trial.timesMs());
        std::ranges::transform(logarithms, logarithms.begin(), [](double ms) { return std::log(ms); });
    }
    std::vector<double> differences;
    for (std::size_t pair = 0; pair < std::min(slowerMs.size(), fasterMs.size()); ++pair)
        differences.push_back(std::log(slowerMs[pair] / fasterMs[pair]));
    return estimateGain(differences, pooledNoise(groups));
}

} // namespace ndtune
