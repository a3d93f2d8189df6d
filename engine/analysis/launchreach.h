#pragma once

#include "engine/analysis/kernelfacts.h"
#include "engine/analysis/trace.h"

#include <functional>

namespace ndtune {

/// How much data a launch reaches, in the buffers and images where each work-item should have a place of its own. A
/// bound of 1 or a stride of 0 leaves most work-items idle, or has them repeat each other's work.
struct LaunchReach {
    double values = 0; ///< read or written
    double wanted = 0; ///< one for each work-item; 0 where that cannot be told, or the launch is small
    std::vector<std::string> buffers;

    double share() const { return values < wanted ? values / wanted : 1; }
    /// Below this, not even each warp has a value to itself.
    static constexpr double leastShare = 0.03;
    bool isSliver() const { return share() < leastShare; }
};

/// `useOf` gives the traced use of an argument, or null.
LaunchReach launchReach(const KernelFacts& facts, const Trace& trace,
                        const std::function<const BufferUse*(std::size_t argument)>& useOf);

} // namespace ndtune
