#include "engine/space/aclcandidates.h"

#include <bit>

namespace ndtune {

namespace {

bool isListed(std::uint64_t value, std::size_t axis, const Size3& gws, Mode mode)
{
    if (mode == Mode::Rapid)
        return value <= 2 || (axis == 0 && value == 8);
    if (mode == Mode::Normal) {
        const std::uint64_t rest = gws[axis] % value;
        return std::has_single_bit(value) || rest == 0 || (rest == 1 && axis < 2 && gws[2] > 16);
    }
    return true;
}

std::vector<int> modifiers(Mode mode)
{
    if (mode == Mode::Rapid)
        return {-1, 0, 1};
    if (mode == Mode::Normal)
        return {-2, -1, 0, 1, 2};
    // ACL takes the places in its list of -3 to 3 for the values.
    return {0, 1, 2, 3, 4, 5, 6};
}

} // namespace

bool aclTunesWbsm(const std::optional<AclRelease>& release)
{
    return !release || *release >= AclRelease{21, 2};
}

std::vector<Configuration> aclCandidates(const Size3& gws, Mode mode, const std::optional<AclRelease>& release,
                                         bool wbsm)
{
    const bool ignoresGlobalSize = mode == Mode::Exhaustive && release && *release < AclRelease{23, 5};
    std::array<std::vector<std::uint64_t>, 3> axes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::uint64_t value = 1; value <= aclAxisLimits[axis]; ++value) {
            if ((ignoresGlobalSize || value <= gws[axis]) && isListed(value, axis, gws, mode))
                axes[axis].push_back(value);
        }
    }
    std::vector<Configuration> candidates;
    for (const int modifier : wbsm&& aclTunesWbsm(release) ? modifiers(mode) : std::vector{0}) {
        for (const auto z : axes[2]) {
            for (const auto y : axes[1]) {
                for (const auto x : axes[0])
                    candidates.push_back({.lws = {x, y, z}, .wbsm = modifier});
            }
        }
    }
    return candidates;
}

} // namespace ndtune
