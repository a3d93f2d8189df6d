#include "engine/session/commonsize.h"

#include "engine/base/text.h"
#include "engine/measure/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ndtune {

namespace {

using Group = std::vector<const Run*>;
using Scores = std::map<Configuration, std::vector<double>>;

struct Round {
    std::size_t entrants;
    unsigned samples;
};
constexpr std::array<Round, 2> rounds{{{24, 3}, {6, 9}}};
constexpr unsigned finalSamples = 11;

/// A run that came from the table has no space, and leaves the question to the launch.
bool mayWork(const Run& run, const Configuration& configuration)
{
    if (const auto trial = run.find(configuration))
        return run.trials()[*trial].status == Status::Ok;
    return run.info.space->size() == 0 || run.info.space->find(configuration);
}

std::vector<Configuration> lowestFirst(const Scores& scores)
{
    std::vector<std::pair<double, Configuration>> ranked;
    for (const auto& [configuration, values] : scores)
        ranked.emplace_back(mean(values), configuration);
    std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
    std::vector<Configuration> configurations;
    for (auto& each : ranked)
        configurations.push_back(std::move(each.second));
    return configurations;
}

/// What may work everywhere: first what did well where it was tried, and then what no search came to.
std::vector<Configuration> shortlist(const Group& group)
{
    Scores scores;
    for (const Run* run : group) {
        for (const Trial& trial : run->trials()) {
            if (trial.status == Status::Ok && run->result->bestMs > 0)
                scores[trial.configuration].push_back(std::log(trial.medianMs() / run->result->bestMs));
        }
        scores.try_emplace(run->result->best);
    }
    auto candidates = lowestFirst(scores);
    const auto isOut = [&group](const Configuration& candidate) {
        return !std::ranges::all_of(group, [&](const Run* run) { return mayWork(*run, candidate); });
    };
    std::erase_if(candidates, isOut);
    // From the end, where the larger groups are.
    const Space& space = *group.front()->info.space;
    for (std::size_t point = space.size(); point-- > 0 && candidates.size() < rounds[0].entrants;) {
        if (const Configuration untried = space.configuration(point); !scores.contains(untried) && !isOut(untried))
            candidates.push_back(untried);
    }
    return candidates;
}

/// The medians of those that work and were checked.
std::map<Configuration, double> timesOf(const Run& run, std::vector<Configuration> configurations, unsigned samples,
                                        const Measurer& measure)
{
    std::sort(configurations.begin(), configurations.end());
    configurations.erase(std::unique(configurations.begin(), configurations.end()), configurations.end());
    Run fresh;
    for (const Measurement& measurement : measure(run.info, configurations, samples))
        fresh.add(measurement);
    std::map<Configuration, double> times;
    for (const Trial& trial : fresh.trials()) {
        if (trial.verified)
            times[trial.configuration] = trial.medianMs();
    }
    return times;
}

/// Nothing where the choice fails after all.
std::optional<std::vector<CommonSize::Cost>> costsOf(const Group& group, const Configuration& choice,
                                                     const Measurer& measure)
{
    std::vector<CommonSize::Cost> costs;
    for (const Run* run : group) {
        const Result& result = *run->result;
        auto times = timesOf(*run, {choice, result.best, result.baseline}, finalSamples, measure);
        if (!times.contains(choice))
            return std::nullopt;
        const Configuration& own = times.contains(result.best) ? result.best : choice;
        costs.push_back({run->info.key, times[choice], own, times[own], times[result.baseline]});
    }
    return costs;
}

CommonSize choose(const std::string& stage, const Group& group, const Measurer& measure)
{
    auto candidates = shortlist(group);
    for (const Round& round : rounds) {
        candidates.resize(std::min(candidates.size(), round.entrants));
        if (candidates.size() < 2)
            break;
        Scores scores;
        for (const Run* run : group) {
            for (const auto& [configuration, ms] : timesOf(*run, candidates, round.samples, measure))
                scores[configuration].push_back(std::log(ms));
        }
        std::erase_if(scores, [&group](const auto& entry) { return entry.second.size() < group.size(); });
        candidates = lowestFirst(scores);
    }
    for (const Configuration& candidate : candidates) {
        if (auto costs = costsOf(group, candidate, measure))
            return {stage, candidate, std::move(*costs)};
    }
    return {.stage = stage};
}

} // namespace

double CommonSize::meanSlowdown() const
{
    std::vector<double> logarithms;
    for (const Cost& cost : costs)
        logarithms.push_back(std::log(cost.slowdown()));
    return std::exp(mean(logarithms));
}

std::vector<CommonSize> chooseCommonSizes(const std::vector<Run>& runs, const Measurer& measure)
{
    std::vector<std::pair<std::string, Group>> groups;
    for (const Run& run : runs) {
        if (!run.result || run.result->verdict == Verdict::Failed ||
            (run.result->verdict == Verdict::Inconclusive && run.result->reason != Reason::TooNoisy))
            continue;
        const bool isOneOfSeveral = std::ranges::any_of(runs, [&run](const Run& other) {
            return other.info.target == run.info.target && other.info.stages != run.info.stages;
        });
        const std::string stage = isOneOfSeveral ? join(run.info.stages, "+") : "";
        auto group = std::ranges::find(groups, stage, [](const auto& each) { return each.first; });
        if (group == groups.end())
            group = groups.insert(group, {stage, {}});
        group->second.push_back(&run);
    }
    std::vector<CommonSize> choices;
    for (const auto& [stage, group] : groups)
        choices.push_back(choose(stage, group, measure));
    return choices;
}

} // namespace ndtune
