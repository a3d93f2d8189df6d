#pragma once

#include "engine/search/budgetedexecutor.h"
#include "engine/search/random.h"

namespace ndtune {

/// Whether no trial has failed, or has proved slower than the rest. A model then has nothing to go by, and only more
/// launches can find an exception.
bool isPlateau(BudgetedExecutor& device);

/// What to launch next on a plateau: a trial that may prove slower, else an untried configuration at random. Nothing
/// once all are tried.
std::optional<Configuration> nextOnPlateau(BudgetedExecutor& device, Random& random);

} // namespace ndtune
