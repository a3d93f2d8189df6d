#pragma once

#include "engine/search/budgetedexecutor.h"

namespace ndtune {

// How much each step of a search is worth, from the noise and from what a launch costs. Budgets cut these short.

bool hasParameters(const Space& space);

/// Whether a budget, and not the search's own judgement, says when to stop exploring.
bool exploresToBudget(const RunInfo& info);

/// The most configurations that `auto` tries without a budget, where a new one takes that long.
double usualConfigurations(const RunInfo& info, double freshMs);

/// The launches that keep a search of a GPU's local sizes about as quick as ACL's, which takes one unchecked sample of
/// each size in `aclSizes`. Infinite on other devices, and where noise makes haste unsafe.
double allowedLaunches(BudgetedExecutor& device, const std::vector<Configuration>& aclSizes);

/// The expected gain below which a launch that takes that long is not worth making.
double worthwhileGain(double launchMs);

/// The most launches that go to telling the leaders apart.
double maxRefinements(BudgetedExecutor& device);

/// The most pairs that a confirmation takes.
double maxPairs(BudgetedExecutor& device);

/// What a challenger seems to gain over the baseline.
struct ExpectedGain {
    double value = 0.05;
    double variance = 0.0025;
};

/// The launches to keep for confirming a challenger that seems to gain this much over the baseline.
double confirmationReserve(BudgetedExecutor& device, const ExpectedGain& gain);

/// The launches to keep from exploring: the above, and some for telling the leaders apart.
double finishingReserve(BudgetedExecutor& device, const ExpectedGain& gain);

} // namespace ndtune
