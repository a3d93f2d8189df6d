#include "engine/search/effort.h"

#include "engine/search/groupphysics.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// The launches that the budget holds in all, as far as can be told.
double budgetedLaunches(const BudgetedExecutor& device)
{
    return std::min(device.launchBudget(),
                    device.info().budget.maxSeconds.value_or(HUGE_VAL) * 1000 / device.repeatMs());
}

/// How hard it is to tell two times apart.
double noiseLevel(BudgetedExecutor& device)
{
    return device.estimates().deviation + device.estimates().outlierRate / 2;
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
    const double costFactor = std::min(1.0, std::pow(freshMs / 0.5, -0.17));
    const double usual = std::max(24.0, 100.0 * costFactor);
    if (!hasParameters(*info.space))
        return usual;
    const double bySize = std::min(4 + 2 * std::sqrt(static_cast<double>(info.space->size())), 200.0);
    return freshMs < 5 ? std::max(usual, bySize) : std::max(16.0, bySize);
}

double allowedLaunches(BudgetedExecutor& device, const std::vector<Configuration>& aclSizes)
{
    constexpr double fewest = 24;
    constexpr double unnoticedMs = 60;
    if (device.info().device.type != "GPU" || device.estimates().working.empty() || noiseLevel(device) > 0.025)
        return HUGE_VAL;
    const double fastestMs = std::exp(device.estimates().working.front().value);
    GroupPhysics physics(device.info());
    physics.notice(driverChoice, fastestMs);
    double aclMs = fastestMs;
    for (const Configuration& size : aclSizes)
        aclMs += fastestMs * physics.worstSlowdown(size.lws);
    const double allowedMs = 0.7 * aclMs + (fastestMs < 0.8 ? unnoticedMs : 0);
    const double eachMs = (2 * device.freshMs() + device.repeatMs()) / 3;
    // What is left must always hold a confirmation.
    return std::floor(std::max({fewest, allowedMs / eachMs, static_cast<double>(device.run().launches()) + 6}));
}

double worthwhileGain(double launchMs)
{
    return 2e-5 * std::sqrt(std::clamp(launchMs / 0.1, 1.0, 2500.0));
}

double maxRefinements(BudgetedExecutor& device)
{
    if (device.traits().exact)
        return 0;
    const double byNoise = std::clamp(1800.0 * noiseLevel(device), 40.0, 400.0);
    const double byCost = std::max(6.0, std::max(1000.0, 6 * device.freshMs()) / device.repeatMs());
    return std::floor(std::min(byNoise, byCost * (device.repeatMs() > 20 ? 0.3 : 1)));
}

double maxPairs(BudgetedExecutor& device)
{
    if (device.traits().exact)
        return 0;
    const double byNoise =
        std::clamp(450.0 * (device.estimates().deviation + device.estimates().outlierRate), 24.0, 120.0);
    const double byCost = std::max(8.0, 500 / device.repeatMs());
    return 2 * std::round(std::min(byNoise, byCost) / 2);
}

double confirmationReserve(BudgetedExecutor& device, const ExpectedGain& gain)
{
    const double budget = budgetedLaunches(device);
    if (device.traits().exact || budget < 7)
        return 0;
    const double most = std::min(maxPairs(device), std::max(2.0, budget * 0.36));
    if (budget > 10 * most)
        return 2 * most;
    // Each pair makes it likelier that the gain is kept, and takes two launches from the search for a larger one.
    const double launchWorth = 0.0006 * std::pow(40 / budget, 1.5);
    const Estimates& estimates = device.estimates();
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

double finishingReserve(BudgetedExecutor& device, const ExpectedGain& gain)
{
    const double budget = budgetedLaunches(device);
    const double share = std::min(0.08 * std::sqrt(budget / 40), 0.3);
    const double wanted = confirmationReserve(device, gain) + std::min(maxRefinements(device), budget * share);
    // However noisy the device, there must be something worth confirming.
    return std::floor(std::min(wanted, std::max(4.0, budget * 0.6)));
}

} // namespace ndtune
