#include "engine/search/effort.h"

#include "engine/search/groupphysics.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// The launches that the budget holds in all, as far as can be told.
double budgetedLaunches(const Ledger& ledger)
{
    return std::min(ledger.launchBudget(),
                    ledger.info().budget.maxSeconds.value_or(HUGE_VAL) * 1000 / ledger.repeatMs());
}

/// How hard it is to tell two times apart.
double unrest(Ledger& ledger)
{
    return ledger.estimates().deviation + ledger.estimates().outlierRate / 2;
}

} // namespace

bool hasParameters(const Space& space)
{
    return space.size() > 0 && !space.configuration(0).parameters.empty();
}

bool exploresToBudget(const RunInfo& info)
{
    return info.budget.maxLaunches || info.budget.maxConfigs || (info.budget.maxSeconds && hasParameters(*info.space));
}

double usualConfigurations(const RunInfo& info, double freshMs)
{
    // Each tenfold cost takes away a third.
    const double thrift = std::min(1.0, std::pow(freshMs / 0.5, -0.17));
    const double usual = std::max(24.0, 100.0 * thrift);
    if (!hasParameters(*info.space))
        return usual;
    const double bySize = std::min(4 + 2 * std::sqrt(static_cast<double>(info.space->size())), 200.0);
    return freshMs < 5 ? std::max(usual, bySize) : std::max(16.0, bySize);
}

double allowedLaunches(Ledger& ledger, const std::vector<Configuration>& aclSizes)
{
    constexpr double fewest = 24;
    constexpr double unnoticedMs = 60;
    if (ledger.info().device.type != "GPU" || ledger.estimates().working.empty() || unrest(ledger) > 0.025)
        return HUGE_VAL;
    const double fastestMs = std::exp(ledger.estimates().working.front().value);
    GroupPhysics physics(ledger.info());
    physics.notice(driverChoice, fastestMs);
    double aclMs = fastestMs;
    for (const Configuration& size : aclSizes)
        aclMs += fastestMs * physics.worstSlowdown(size.lws);
    const double allowedMs = 0.7 * aclMs + (fastestMs < 0.8 ? unnoticedMs : 0);
    const double eachMs = (2 * ledger.freshMs() + ledger.repeatMs()) / 3;
    // What is left must always hold a confirmation.
    return std::floor(std::max({fewest, allowedMs / eachMs, static_cast<double>(ledger.run().launches()) + 6}));
}

double worthwhileGain(double launchMs)
{
    return 2e-5 * std::sqrt(std::clamp(launchMs / 0.1, 1.0, 2500.0));
}

double maxRefinements(Ledger& ledger)
{
    if (ledger.traits().exact)
        return 0;
    const double byNoise = std::clamp(1800.0 * unrest(ledger), 40.0, 400.0);
    const double byCost = std::max(6.0, std::max(1000.0, 6 * ledger.freshMs()) / ledger.repeatMs());
    return std::floor(std::min(byNoise, byCost * (ledger.repeatMs() > 20 ? 0.3 : 1)));
}

double maxPairs(Ledger& ledger)
{
    if (ledger.traits().exact)
        return 0;
    const double byNoise =
        std::clamp(450.0 * (ledger.estimates().deviation + ledger.estimates().outlierRate), 24.0, 120.0);
    const double byCost = std::max(8.0, 500 / ledger.repeatMs());
    return 2 * std::round(std::min(byNoise, byCost) / 2);
}

double confirmationReserve(Ledger& ledger, const Prospect& gain)
{
    const double budget = budgetedLaunches(ledger);
    if (ledger.traits().exact || budget < 7)
        return 0;
    const double most = std::min(maxPairs(ledger), std::max(2.0, budget * 0.36));
    if (budget > 10 * most)
        return 2 * most;
    // Each pair makes it likelier that the gain is kept, and takes two launches from the search for a larger one.
    const double launchWorth = 0.0006 * std::pow(40 / budget, 1.5);
    const Estimates& estimates = ledger.estimates();
    const double gainVariance = gain.variance + 1e-6;
    double bestPairs = 2;
    double bestWorth = -HUGE_VAL;
    for (double pairs = std::clamp(std::round(budget * 0.11), 2.0, std::floor(most)); pairs <= most; ++pairs) {
        const double error = 1.1 * estimates.deviation * std::sqrt(2 / pairs);
        const double mark = error * (1.7 + 2 / (pairs + estimates.noise.degrees));
        const double spread = std::sqrt(gainVariance + error * error);
        const double margin = (gain.value - mark) / spread;
        const double kept = gain.value * normalShare(margin) + gainVariance / spread * normalDensity(margin);
        if (const double worth = kept - 2 * pairs * launchWorth; worth > bestWorth) {
            bestWorth = worth;
            bestPairs = pairs;
        }
    }
    return 2 * bestPairs;
}

double finishingReserve(Ledger& ledger, const Prospect& gain)
{
    const double budget = budgetedLaunches(ledger);
    const double share = std::min(0.08 * std::sqrt(budget / 40), 0.3);
    const double wanted = confirmationReserve(ledger, gain) + std::min(maxRefinements(ledger), budget * share);
    // However noisy the device, there must be something worth confirming.
    return std::floor(std::min(wanted, std::max(4.0, budget * 0.6)));
}

} // namespace ndtune
