#include "engine/search/effort.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// The launches that the budget holds in all, as far as can be told.
double budgetedLaunches(const Ledger& ledger)
{
    const Budget& budget = ledger.info().budget;
    return std::min(budget.maxLaunches ? static_cast<double>(*budget.maxLaunches) : HUGE_VAL,
                    budget.maxSeconds.value_or(HUGE_VAL) * 1000 / ledger.repeatMs());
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

double worthwhileGain(double launchMs)
{
    return 2e-5 * std::sqrt(std::clamp(launchMs / 0.1, 1.0, 2500.0));
}

double maxRefinements(Ledger& ledger)
{
    if (ledger.traits().exact)
        return 0;
    const Estimates& estimates = ledger.estimates();
    const double unrest = estimates.deviation + estimates.noise.outlierRate / 2;
    const double byNoise = std::clamp(1800.0 * unrest, 40.0, 300.0);
    const double byCost = std::max(6.0, std::max(600.0, 0.25 * ledger.freshMs() * 24) / ledger.repeatMs());
    return std::floor(std::min(byNoise, byCost));
}

double maxPairs(const Ledger& ledger)
{
    return ledger.traits().exact ? 0 : 2 * std::round(std::clamp(150 / ledger.repeatMs(), 4.0, 20.0));
}

double confirmationReserve(Ledger& ledger, double gain)
{
    if (ledger.traits().exact)
        return 0;
    const double budget = budgetedLaunches(ledger);
    if (budget < 7)
        return 0;
    // The pairs that give the test a good chance of seeing the gain.
    const double ratio = 3.3 * ledger.estimates().deviation / std::max(gain, 0.01);
    const double most = std::min(maxPairs(ledger), std::max(2.0, budget * 0.18));
    const double least = std::min(most, std::max(2.0, budget * 0.06));
    return 2 * std::round(std::clamp(2 * ratio * ratio, least, most));
}

double finishingReserve(Ledger& ledger, double gain)
{
    const double budget = budgetedLaunches(ledger);
    const double share = std::min(0.08 * std::sqrt(budget / 40), 0.3);
    return confirmationReserve(ledger, gain) + std::floor(std::min(maxRefinements(ledger), budget * share));
}

} // namespace ndtune
