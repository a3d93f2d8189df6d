#include "engine/base/rewrittenkernel.h"

namespace ndtune {

Size3 LaunchMapping::globalSize(const Size3& original, const Size3& lws) const
{
    Size3 size = original;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        const std::uint64_t group = lws[axis] != 0 ? lws[axis] : 1;
        const std::uint64_t items = group * factors[order[axis]];
        size[axis] = (original[order[axis]] + items - 1) / items * group;
    }
    return size;
}

Size3 LaunchMapping::offset(const Size3& original) const
{
    return {original[order[0]], original[order[1]], original[order[2]]};
}

bool LaunchMapping::covers(const Size3& gws, const Size3& offset) const
{
    for (std::size_t axis = 0; axis < 3 && dimensions != 0; ++axis) {
        const bool fits = axis < dimensions ? gws[axis] <= maxExtent && offset[axis] <= maxExtent - gws[axis]
                                            : gws[axis] == 1 && offset[axis] == 0;
        if (!fits)
            return false;
    }
    return true;
}

} // namespace ndtune
