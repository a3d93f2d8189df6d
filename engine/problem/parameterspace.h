#pragma once

#include "engine/problem/problem.h"
#include "engine/space/space.h"

#include <stop_token>
#include <vector>

namespace ndtune {

struct ParameterSpace {
    std::vector<Axis> axes;            ///< one for each of the problem's parameters, in order
    std::vector<Space::Index> indices; ///< the legal points, one after another
    std::size_t size = 0;              ///< without parameters there is one point, of no indices
    std::vector<Exclusion> exclusions;
};

/// The combinations that satisfy the constraints. Parameters outside `varied` keep their values in `variables`. Each
/// constraint is tested as soon as its parameters are chosen, so the work follows the legal points, not the product.
/// Throws InputError where nothing is left, naming the constraint, and past the limits.
ParameterSpace enumerateParameters(const Problem& problem, Variables variables, Slots varied,
                                   const std::stop_token& stop = {});

/// The first constraint that the variables break, or null.
const Expression* brokenConstraint(const Problem& problem, const Variables& variables);

} // namespace ndtune
