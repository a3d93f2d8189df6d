#include "engine/measure/statistics.h"
#include "tests/bench/search/cases.h"
#include "tests/search/simulation.h"
#include "tests/support/paths.h"

#include <algorithm>
#include <cstdio>

namespace ndtune::bench {

namespace {

constexpr double kernelMs = 5;

/// Means over the seeds.
struct Cost {
    double ms = 0;
    double launches = 0;
    double trips = 0;
    double logRegret = 0;
};

/// Searches the space as if its best size took 5 ms.
Cost costOf(const Case& each, const char* deviceType, const test::Disturbance& disturbance, double roundTripMs,
            const Options& options)
{
    RunInfo info = replayInfo(*each.recorded, {});
    info.device.type = deviceType;
    const auto seeds = static_cast<double>(options.seeds);
    Cost cost;
    for (info.seed = options.firstSeed; info.seed < options.firstSeed + options.seeds; ++info.seed) {
        test::Simulation device(
            [&](const Configuration& it) { return each.medians.contains(it) ? kernelMs * each.regret(it) : 0; },
            disturbance, info.seed);
        device.givenTraits.roundTripMs = roundTripMs;
        const Run run = test::searchQuietly({info}, device);
        const auto trips = static_cast<double>(device.batches);
        cost.ms += (device.totalMs + trips * roundTripMs) / seeds;
        cost.launches += static_cast<double>(run.launches()) / seeds;
        cost.trips += trips / seeds;
        cost.logRegret += std::log(each.regret(run.result->best)) / seeds;
    }
    return cost;
}

void compareLinks(const char* title, const std::vector<Case>& cases, const char* deviceType,
                  const test::Disturbance& disturbance, const Options& options)
{
    std::vector<double> directMs;
    for (const double roundTripMs : {0.0, 10.0, 50.0, 100.0}) {
        std::array<std::vector<double>, 4> columns;
        auto& [ratios, launches, trips, regrets] = columns;
        for (const Case& each : cases) {
            const Cost cost = costOf(each, deviceType, disturbance, roundTripMs, options);
            if (roundTripMs == 0)
                directMs.push_back(cost.ms);
            ratios.push_back(cost.ms / directMs[ratios.size()]);
            launches.push_back(cost.launches);
            trips.push_back(cost.trips);
            regrets.push_back(cost.logRegret);
            if (options.detail)
                std::printf("    %-32s %5.0f ms %5.0f launches %5.1f trips %6.3f\n", each.recorded->name.c_str(),
                            cost.ms, cost.launches, cost.trips, std::exp(cost.logRegret));
        }
        if (!cases.empty())
            std::printf("  %-32s %7.0f ms %6.2f %6.2f %9.0f %6.1f %8.4f\n", roundTripMs == 0 ? title : "", roundTripMs,
                        mean(ratios), std::ranges::max(ratios), mean(launches), mean(trips), std::exp(mean(regrets)));
    }
}

} // namespace

void latency(const Options& options)
{
    auto gpu = casesIn(test::sourcePath("tests/bench/search/spaces/built-in"), options);
    std::ranges::move(casesIn(test::sharedPath("spaces/h100"), options), std::back_inserter(gpu));
    const auto cpu = casesIn(test::sharedPath("spaces/pocl"), options);
    std::printf("\nA 5 ms kernel behind a slow link: launches and round trips over launches alone; target under 2 at "
                "50 ms\n  %-32s %10s %6s %6s %9s %6s %8s\n",
                "", "round trip", "mean", "worst", "launches", "trips", "regret");
    compareLinks("GPU, 0.3% noise", gpu, "GPU", {.noise = 0.003}, options);
    compareLinks("GPU, 3% noise", gpu, "GPU", {.noise = 0.03}, options);
    // There are only two of these spaces.
    Options more = options;
    more.seeds *= 6;
    compareLinks("CPU, 2% noise", cpu, "CPU", {.noise = 0.02}, more);
    compareLinks("CPU, 5% noise, outliers, spells", cpu, "CPU", {.noise = 0.05, .outlierRate = 0.1, .spellRate = 0.01},
                 more);
}

} // namespace ndtune::bench
