#include "engine/measure/statistics.h"
#include "tests/bench/search/bench.h"
#include "tests/search/simulation.h"

#include <algorithm>
#include <cstdio>

namespace ndtune::bench {

namespace {

using test::Simulation;

struct Rates {
    double faster = 0;
    double covered = 0;
    double warned = 0;
    double launches = 0;
};

Rates ratesOf(RunInfo info, const std::function<Simulation::Times(std::uint64_t)>& timesFor,
              const test::Disturbance& disturbance, const Options& options)
{
    const std::uint64_t searches = 20 * options.seeds;
    const double share = 100.0 / static_cast<double>(searches);
    Rates rates;
    for (info.seed = options.firstSeed; info.seed < options.firstSeed + searches; ++info.seed) {
        const auto times = timesFor(info.seed);
        Simulation device(times, disturbance, info.seed);
        const Result result = *test::searchQuietly({info}, device).result;
        const double truth = times(info.baseline) / times(result.best);
        rates.faster += result.verdict == Verdict::Faster ? share : 0;
        rates.covered += result.speedupInterval[0] <= truth && truth <= result.speedupInterval[1] ? share : 0;
        rates.warned += result.warnings.empty() ? 0 : share;
        rates.launches += static_cast<double>(device.launches.size()) * share / 100;
    }
    return rates;
}

/// A number from 0 to 1 that belongs to the configuration, for ruggedness that no model can foresee.
double quirk(const Configuration& configuration, std::uint64_t seed)
{
    for (const char c : toString(configuration))
        seed = seed * 131 + static_cast<unsigned char>(c);
    return Random(seed).fraction();
}

} // namespace

void verdicts(const Options& options)
{
    const std::vector<std::pair<const char*, test::Disturbance>> conditions{
        {"3% noise", {.noise = 0.03}},
        {"10% noise", {.noise = 0.1}},
        {"3% noise, 10% outliers", {.noise = 0.03, .outlierRate = 0.1}},
        {"2% noise, 1% drift a launch", {.noise = 0.02, .drift = -0.01}},
        {"3% noise, slow spells", {.noise = 0.03, .spellRate = 0.02}}};
    RunInfo info = test::localSizeSearch({1024, 1024, 1});
    const auto doubled = [](std::uint64_t) {
        return [](const Configuration& it) { return it.lws == driverChoice ? 1.0 : 0.5; };
    };
    const auto equal = [](std::uint64_t) { return [](const Configuration&) { return 0.5; }; };
    const auto region = [](std::uint64_t) {
        return [](const Configuration& it) { return volume(it.lws) >= 64 && it.lws[0] >= 8 ? 0.45 : 0.5; };
    };
    const auto needle = [&info](std::uint64_t seed) {
        return [fast = info.space->configuration(Random(seed).below(info.space->size()))](const Configuration& it) {
            return it == fast ? 0.45 : 0.5;
        };
    };
    for (const auto budget : {std::optional<std::uint64_t>(), std::optional<std::uint64_t>(40)}) {
        info.budget.maxLaunches = budget;
        std::printf("\nVerdicts on %zu sizes, %s: %% of searches; targets 5, 90 and about 95\n", info.space->size(),
                    budget ? "40 launches" : "no budget");
        std::printf("  %-28s %12s %12s %9s %14s %7s %9s\n", "", "false gain", "10% found", "covered",
                    budget ? "2x found" : "in one size", "warned", "launches");
        for (const auto& [name, disturbance] : conditions) {
            const Rates none = ratesOf(info, equal, disturbance, options);
            const Rates some = ratesOf(info, region, disturbance, options);
            const Rates other =
                budget ? ratesOf(info, doubled, disturbance, options) : ratesOf(info, needle, disturbance, options);
            std::printf("  %-28s %12.1f %12.1f %9.1f %14.1f %7.1f %9.0f\n", name, none.faster, some.faster,
                        some.covered, other.faster, none.warned, none.launches);
        }
    }
}

void synthetic(const Options& options)
{
    std::printf("\nRugged valleys at random places, where physics misleads: regret\n");
    for (const Size3& gws : {Size3{1920, 1080, 1}, Size3{120, 96, 48}}) {
        RunInfo info = test::localSizeSearch(gws);
        for (const auto budget : {std::optional<std::uint64_t>(40), std::optional<std::uint64_t>()}) {
            info.budget.maxLaunches = budget;
            std::vector<double> regrets;
            std::vector<double> launches;
            for (info.seed = options.firstSeed; info.seed < options.firstSeed + 5 * options.seeds; ++info.seed) {
                const auto valley =
                    test::valleyAt(info.space->configuration(Random(info.seed).below(info.space->size())).lws);
                const auto times = [&](const Configuration& it) {
                    return valley(it) * (1 + 0.03 * quirk(it, info.seed));
                };
                Simulation device(times, {.noise = 0.02}, info.seed);
                const Run run = test::searchQuietly({info}, device);
                double best = HUGE_VAL;
                for (std::size_t point = 0; point < info.space->size(); ++point)
                    best = std::min(best, times(info.space->configuration(point)));
                regrets.push_back(std::log(times(run.result->best) / best));
                launches.push_back(static_cast<double>(run.launches()));
            }
            std::printf("  %-16s %5zu sizes %5.0f launches %8.4f\n", toString(gws).c_str(), info.space->size(),
                        mean(launches), std::exp(mean(regrets)));
        }
    }
}

void thinking(const Options& options)
{
    const auto time = [&options](RunInfo info, const Simulation::Times& times) {
        std::vector<double> ms;
        for (info.seed = options.firstSeed; info.seed < options.firstSeed + std::min<std::uint64_t>(options.seeds, 5);
             ++info.seed) {
            Simulation device(times, {.noise = 0.03}, info.seed);
            const double start = threadMs();
            test::searchQuietly({info}, device);
            ms.push_back(threadMs() - start);
        }
        return median(ms);
    };
    std::printf("\nThinking: ms for a whole search; target 20 for 40 launches among 2,000\n  %10s %12s %12s\n",
                "candidates", "40 launches", "no budget");
    for (const Size3& gws :
         {Size3{1920, 1080, 1}, Size3{240, 180, 120}, Size3{5040, 5040, 5040}, Size3{1021, 1021, 1021}}) {
        RunInfo info = test::localSizeSearch(gws);
        info.rules.nonUniformGroups = gws[0] == 1021;
        info.space = std::make_shared<const Space>(Space::of(listLocalSizes(info.rules, {}).legal));
        const auto valley = test::valleyAt({32, 4, 1});
        const auto times = [&](const Configuration& it) { return 0.1 * valley(it); };
        const double unbudgeted = time(info, times);
        info.budget.maxLaunches = 40;
        std::printf("  %10zu %12.1f %12.1f\n", info.space->size(), time(info, times), unbudgeted);
    }
    std::vector<Axis> axes;
    for (const char* name : {"A", "B", "C", "D", "E", "F"}) {
        axes.push_back({name, {}});
        for (std::int64_t value = 1; value <= 10; ++value)
            axes.back().values.emplace_back(value);
    }
    RunInfo info = test::parameterSearch(axes);
    info.budget.maxConfigs = 200;
    const double ms = time(info, [](const Configuration& it) {
        double sum = 1;
        for (const auto& [name, value] : it.parameters)
            sum += std::pow(std::log(*toNumber(value) / (name[0] - 'A' + 2)), 2);
        return sum;
    });
    std::printf("  %10zu of six parameters: %.2f for each of 200 configurations; target 20\n", info.space->size(),
                ms / 200);
}

} // namespace ndtune::bench
