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

void compare(const char* title, const std::string& folder, std::optional<std::uint64_t> launches,
             const Options& options)
{
    const auto cases = casesIn(folder, options);
    if (cases.empty())
        return;
    std::printf("\n%s (%zu spaces)\n  %-12s %8s %8s %9s %10s\n", title, cases.size(), "tuner", "regret", "worst",
                "launches", "covered");
    double ourLaunches = 0;
    for (const auto& [tuner, name] :
         {std::pair{Tuner::Auto, "auto"}, {Tuner::Acl, "ACL NORMAL"}, {Tuner::Random, "random"}}) {
        std::vector<double> regrets;
        std::vector<double> counts;
        std::vector<double> covered;
        for (const Case& each : cases) {
            RunInfo info = replayInfo(*each.recorded, {.mode = tuner == Tuner::Acl ? Mode::Normal : Mode::Auto});
            info.budget.maxLaunches = launches;
            std::vector<double> own;
            double wins = 0;
            for (info.seed = options.firstSeed; info.seed < options.firstSeed + options.seeds; ++info.seed) {
                const auto executor = replayExecutor(each.recorded, info.seed);
                const std::size_t count = tuner == Tuner::Acl ? SIZE_MAX : static_cast<std::size_t>(ourLaunches) - 1;
                const Run run = tuner == Tuner::Auto ? test::searchQuietly({info}, *executor)
                                                     : sampleOnce(info, *executor, count, tuner == Tuner::Random);
                const Result& result = *run.result;
                own.push_back(std::log(each.regret(result.best)));
                counts.push_back(static_cast<double>(run.launches()));
                if (result.verdict == Verdict::Faster) {
                    const double truth = each.regret(info.baseline) / each.regret(result.best);
                    covered.push_back(result.speedupInterval[0] <= truth && truth <= result.speedupInterval[1]);
                    ++wins;
                }
            }
            regrets.push_back(mean(own));
            if (options.detail && tuner == Tuner::Auto)
                std::printf("    %-32s %.3f (baseline %.3f), %3.0f launches, faster in %3.0f%%\n",
                            each.recorded->name.c_str(), std::exp(regrets.back()), each.regret(info.baseline),
                            mean(std::span(counts).last(own.size())), 100 * wins / static_cast<double>(own.size()));
        }
        std::printf("  %-12s %8.4f %8.3f %9.1f", name, std::exp(mean(regrets)), std::exp(std::ranges::max(regrets)),
                    mean(counts));
        if (tuner == Tuner::Auto) {
            ourLaunches = std::round(mean(counts));
            std::printf(" %9.1f%%", 100 * mean(covered));
        }
        std::printf("\n");
    }
}

const std::string ownSpaces = test::sourcePath("tests/bench/search/spaces/built-in");

} // namespace

void localSizesAt40(const Options& options)
{
    compare("H100, 40 launches; targets 1.02 and 1.07", test::sharedPath("spaces/h100"), 40, options);
    compare("The built-in kernels on an H100, 40 launches", ownSpaces, 40, options);
}

void localSizesUnbudgeted(const Options& options)
{
    compare("H100, no budget; targets 1.012 in 198 launches", test::sharedPath("spaces/h100"), {}, options);
    compare("The built-in kernels on an H100, no budget", ownSpaces, {}, options);
    compare("Noisy PoCL, no budget; target 1.04", test::sharedPath("spaces/pocl"), {}, options);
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
                const Run run = tuner == Tuner::Auto ? test::searchQuietly({info}, *executor)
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
