#include "engine/base/text.h"
#include "engine/measure/statistics.h"
#include "tests/bench/search/cases.h"
#include "tests/search/simulation.h"
#include "tests/support/paths.h"

#include <algorithm>
#include <cstdio>

namespace ndtune::bench {

namespace {

/// One sample of the baseline and of each of `count` candidates, of which the least wins. This is ACL's algorithm
/// where the list is its own, and random search where it is shuffled.
Run sampleOnce(const RunInfo& info, Executor& executor, std::size_t count, bool shuffled)
{
    std::vector<Launch> batch;
    for (std::size_t point = 0; point < info.space->size(); ++point)
        batch.push_back({info.space->configuration(point)});
    if (shuffled)
        Random(info.seed).shuffle(batch);
    batch.resize(std::min(count, batch.size()));
    batch.insert(batch.begin(), {info.baseline});
    Run run;
    executor.launch(batch, [&](const Outcome& outcome) { run.add({batch[run.launches()].configuration, {}, outcome}); },
                    {});
    const auto time = [](const Trial& trial) { return trial.status == Status::Ok ? trial.medianMs() : HUGE_VAL; };
    run.result = {.best = std::ranges::min(run.trials(), {}, time).configuration};
    return run;
}

enum class Tuner { Auto, Acl, Random };

/// Prints the tuner's line, and returns its mean number of launches. Random search gets `budget` of them.
double score(Tuner tuner, const std::vector<Case>& cases, std::optional<std::uint64_t> budget, const Options& options)
{
    std::vector<double> regrets;
    std::vector<double> counts;
    std::vector<double> covered;
    for (const Case& each : cases) {
        RunInfo info = replayInfo(*each.recorded, {.mode = tuner == Tuner::Acl ? Mode::Normal : Mode::Auto});
        info.budget.maxLaunches = budget;
        std::vector<double> own;
        for (info.seed = options.firstSeed; info.seed < options.firstSeed + options.seeds; ++info.seed) {
            const auto executor = replayExecutor(each.recorded, info.seed);
            const Run run = tuner == Tuner::Auto
                                ? test::searchQuietly({.info = info, .recorded = true}, *executor)
                                : sampleOnce(info, *executor, budget.value_or(SIZE_MAX) - 1, tuner == Tuner::Random);
            const Result& result = *run.result;
            own.push_back(std::log(each.regret(result.best)));
            counts.push_back(static_cast<double>(run.launches()));
            const double truth = each.regret(info.baseline) / each.regret(result.best);
            if (result.verdict == Verdict::Faster)
                covered.push_back(result.speedupInterval[0] <= truth && truth <= result.speedupInterval[1]);
        }
        regrets.push_back(mean(own));
        if (options.detail && tuner == Tuner::Auto)
            std::printf("    %-40s %.4f (baseline %.3f), %3.0f launches\n", each.recorded->name.c_str(),
                        std::exp(regrets.back()), each.regret(info.baseline), mean(std::span(counts).last(own.size())));
    }
    std::printf("  %-12s %8.1f %8.4f %8.3f",
                tuner == Tuner::Auto  ? "auto"
                : tuner == Tuner::Acl ? "ACL NORMAL"
                                      : "  random",
                mean(counts), std::exp(mean(regrets)), std::exp(std::ranges::max(regrets)));
    if (tuner == Tuner::Auto)
        std::printf(" %7.1f%%", 100 * mean(covered));
    std::printf("\n");
    return mean(counts);
}

void compareTuners(const std::string& title, const std::vector<Case>& cases, const Options& options)
{
    if (cases.empty())
        return;
    std::vector<double> baselines;
    for (const Case& each : cases)
        baselines.push_back(std::log(each.regret({})));
    std::printf("\n%s: %zu spaces, the driver's choice has %.3f\n  %-12s %8s %8s %8s %8s\n", title.c_str(),
                cases.size(), std::exp(mean(baselines)), "tuner", "launches", "regret", "worst", "covered");
    using Launches = std::optional<std::uint64_t>;
    for (const Launches budget : {Launches(12), Launches(20), Launches(40), Launches()}) {
        const double launches = score(Tuner::Auto, cases, budget, options);
        score(Tuner::Random, cases, budget.value_or(std::lround(launches)), options);
    }
    score(Tuner::Acl, cases, {}, options);
}

/// Calls `visit` with the title and the spaces of each folder. `--only` may also name a folder.
template <typename Visit>
void forEachFolder(const Options& options, Visit&& visit)
{
    const std::string own = test::sourcePath("tests/bench/search/spaces/");
    for (const std::string& folder :
         {own + "fresh", own + "fresh-cpu", own + "varied", own + "built-in", test::sharedPath("spaces/h100"),
          test::sharedPath("spaces/h100-more"), test::sharedPath("spaces/pocl")}) {
        const std::string name = folder.substr(folder.rfind('/') + 1);
        visit(name, casesIn(folder, std::ranges::count(split(options.only, ","), name) > 0 ? Options() : options));
    }
}

} // namespace

void localSizes(const Options& options)
{
    std::printf("\nLocal sizes. Targets: 1.06, worst 1.5, in 20 launches; 1.015, worst 1.07, in 40; without a budget "
                "1.005 in 80, and 1.04 on a noisy CPU\n");
    forEachFolder(options, [&](const std::string& name, const auto& cases) { compareTuners(name, cases, options); });
}

void permuted(const Options& options)
{
    forEachFolder(options, [&](const std::string& name, const std::vector<Case>& cases) {
        std::vector<Case> all;
        for (const Case& each : cases) {
            const Size3& gws = each.recorded->gws;
            for (std::array<std::size_t, 3> order{0, 1, 2}; std::ranges::next_permutation(order).found;) {
                if (gws[1] > 1 && (gws[2] > 1 || order[2] == 2))
                    all.push_back(withAxes(each, order));
            }
        }
        compareTuners(name + ", in every other order of the axes", all, options);
    });
}

void parameters(const Options& options)
{
    const auto cases = casesIn(test::sharedPath("spaces/parameters"), options);
    if (cases.empty())
        return;
    // The times are exact, so a search of 200 configurations begins as one of 50 or 100 does.
    constexpr std::array<std::size_t, 3> marks{50, 100, 200};
    std::printf("\nParameters: best time over time found; targets 0.88, 0.94 and 0.975\n  %-32s %6d %6d %6d %12s\n",
                "configurations", 50, 100, 200, "ms for each");
    for (const Tuner tuner : {Tuner::Auto, Tuner::Random}) {
        std::array<std::vector<double>, 4> scores;
        const auto print = [&scores](const std::string& name, std::size_t last) {
            const auto at = [&](std::size_t column) { return mean(std::span(scores[column]).last(last)); };
            std::printf("  %-32s %6.3f %6.3f %6.3f %12.2f\n", name.c_str(), at(0), at(1), at(2), at(3));
        };
        for (const Case& each : cases) {
            RunInfo info = replayInfo(*each.recorded, {});
            info.budget.maxConfigs = marks.back();
            for (info.seed = options.firstSeed; info.seed < options.firstSeed + options.seeds; ++info.seed) {
                const auto executor = replayExecutor(each.recorded, info.seed);
                const double start = threadMs();
                const Run run = tuner == Tuner::Auto ? test::searchQuietly({.info = info, .recorded = true}, *executor)
                                                     : sampleOnce(info, *executor, marks.back() - 1, true);
                scores[3].push_back((threadMs() - start) / static_cast<double>(run.launches()));
                for (std::size_t mark = 0; mark < marks.size(); ++mark) {
                    double score = 0;
                    for (const Trial& trial : std::span(run.trials()).first(std::min(marks[mark], run.trials().size())))
                        score = std::max(score, trial.status == Status::Ok ? each.best / trial.medianMs() : 0);
                    scores[mark].push_back(score);
                }
            }
            if (options.detail && tuner == Tuner::Auto)
                print("  " + each.recorded->name, options.seeds);
        }
        print(tuner == Tuner::Auto ? "auto" : "random", scores[0].size());
    }
}

} // namespace ndtune::bench
