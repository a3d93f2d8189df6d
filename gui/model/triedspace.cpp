#include "gui/model/triedspace.h"

#include <array>
#include <memory>
#include <set>
#include <vector>

namespace ndtune {

Run withTriedValuesOnly(Run run)
{
    std::array<std::set<std::uint64_t>, 3> sizes;
    std::set<int> modifiers;
    for (const Trial& trial : run.trials()) {
        for (std::size_t axis = 0; axis < sizes.size(); ++axis)
            sizes[axis].insert(trial.configuration.lws[axis]);
        modifiers.insert(trial.configuration.wbsm);
    }
    std::vector<Configuration> kept;
    for (const std::uint64_t z : sizes[2]) {
        for (const std::uint64_t y : sizes[1]) {
            for (const std::uint64_t x : sizes[0]) {
                for (const int modifier : modifiers) {
                    if (const Configuration each{{x, y, z}, modifier}; run.info.space->find(each))
                        kept.push_back(each);
                }
            }
        }
    }
    if (!kept.empty())
        run.info.space = std::make_shared<const Space>(Space::of(kept));
    return run;
}

} // namespace ndtune
