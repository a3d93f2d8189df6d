#include "engine/rewrite/coarsen.h"

#include <algorithm>

namespace ndtune {

void coarsenItems(Draft& draft)
{
    LaunchMapping& mapping = draft.result.mapping;
    mapping.factors = draft.recipe.factors;
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (mapping.factors[axis] > 1)
            mapping.dimensions = std::max(mapping.dimensions, axis + 1);
    }
}

} // namespace ndtune
