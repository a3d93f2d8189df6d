#include "engine/space/neighbours.h"

namespace ndtune {

void addNeighbours(const Space& space, std::size_t point, bool twoSteps, std::vector<std::size_t>& points)
{
    // These bound the work on a long axis, and on many axes.
    constexpr int reach = 32;
    constexpr std::size_t maxPairedAxes = 24;
    std::vector<Space::Index> indices = space.indices(point);
    const auto moved = [&](std::size_t axis, int by, auto&& then) {
        const int from = indices[axis];
        if (by == 0 || from + by < 0 || from + by >= static_cast<int>(space.axes()[axis].values.size()))
            return;
        indices[axis] = static_cast<Space::Index>(from + by);
        then();
        indices[axis] = static_cast<Space::Index>(from);
    };
    const auto add = [&] {
        if (const auto found = space.find(indices))
            points.push_back(*found);
    };
    for (std::size_t axis = 0; axis < indices.size(); ++axis) {
        for (int by = -reach; by <= reach; ++by)
            moved(axis, by, add);
        for (std::size_t other = 0; twoSteps && other < axis && axis < maxPairedAxes; ++other) {
            for (const int step : {0, 1, 2, 3})
                moved(axis, step / 2 * 2 - 1, [&] { moved(other, step % 2 * 2 - 1, add); });
        }
    }
}

} // namespace ndtune
