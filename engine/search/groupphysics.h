#pragma once

#include "engine/search/runinfo.h"

#include <array>

namespace ndtune {

/// By its type, or where that is unknown by a group limit that no GPU has.
bool isCpu(const DeviceInfo& device);

/// What the way that devices run work-groups suggests about a local size, before any launch of it. It knows the
/// device's properties, the global size and how long the kernel takes, and nothing of the kernel's code.
class GroupPhysics {
public:
    /// One way to lose time. `amount` is 0 for a size that it does not touch.
    struct Loss {
        double amount = 0;
        double usual = 0;       ///< the logarithm of the slow-down for each unit of the amount, in most kernels
        double priorStdDev = 0; ///< how much that differs between kernels
    };
    using Losses = std::array<Loss, 8>;

    explicit GroupPhysics(const RunInfo& info);

    /// A launch of that size took that long.
    void notice(const Size3& lws, double ms);

    Losses losses(const Size3& lws) const;
    /// From starting groups or from idle lanes, whichever is worse, for a kernel that feels them in full.
    double worstSlowdown(const Size3& lws) const;
    /// A size like those that drivers pick, to stand for their choice.
    Size3 usualSize() const;
    /// The work-items that run in lockstep.
    std::uint64_t lanes() const { return m_lanes; }

private:
    double groupsPerUnit(const Size3& lws) const;

    Size3 m_gws;
    double m_units;
    std::uint64_t m_lanes;
    double m_groupLimit;
    bool m_isCpu;
    double m_dispatchMs; ///< what a compute unit takes to start one group, at most
    double m_fastestMs;
};

} // namespace ndtune
