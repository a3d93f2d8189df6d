#pragma once

#include "engine/search/budgetedexecutor.h"

namespace ndtune {

// How many launches each step of a search gets, from the noise, the cost of a launch and the budget.

bool hasParameters(const Space& space);

/// Whether a budget, and not the search's own judgement, says when to stop exploring.
bool exploresToBudget(const RunInfo& info);

/// The launches of a search of local sizes that has no budget, on a quiet device with quick launches.
inline constexpr double usualLaunches = 70;

/// The most configurations that `auto` tries without a budget, where a new one takes that long.
double usualConfigurations(const RunInfo& info, double freshMs);

/// Whether the search tries to be quicker than ACL's: one of slow launches on a GPU, without a budget.
bool limitToAclDuration(const BudgetedExecutor& device);

/// The launches that `auto` allows itself for local sizes without a budget. Noise raises it. On a quiet GPU it also
/// keeps the search quicker than ACL's, which takes as long as `aclCost` launches of the fastest size.
double allowedLaunches(BudgetedExecutor& device, double aclCost);

/// The expected gain below which a launch that takes that long is not worth making.
double worthwhileGain(double launchMs);

/// The most launches that go to telling the leaders apart.
double maxRefinements(BudgetedExecutor& device);

/// The most pairs that a confirmation takes.
double maxPairs(BudgetedExecutor& device);

/// Fewer checked launches than this miss a kernel that is wrong one time in four in over 5% of searches.
inline constexpr double fewestChecks = 11;
/// How many checked launches a winner should have.
double wantedChecks(const BudgetedExecutor& device);
/// How many of those a budget keeps launches for.
double plannedChecks(const BudgetedExecutor& device);

/// What a challenger seems to gain over the baseline, as a logarithm. The default stands for "not known yet".
struct ExpectedGain {
    double value = 0.05;
    double variance = 0.05 * 0.05;
};

/// The launches to keep for confirming and checking a challenger that seems to gain this much over the baseline.
Work confirmationReserve(BudgetedExecutor& device, const ExpectedGain& gain);

/// The launches to keep from exploring: the above, and some for telling the leaders apart.
Work finishingReserve(BudgetedExecutor& device, const ExpectedGain& gain);

/// With this many launches a search of local sizes comes within about 1% of the best.
inline constexpr double enoughLaunches = 40;
/// A budget of fewer launches than this is short: it tries a handful of candidates, and confirms only a large gain.
inline constexpr double shortBudget = 12;

} // namespace ndtune
