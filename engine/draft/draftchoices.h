#pragma once

#include "engine/base/size3.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace ndtune {

/// What the source leaves open. A draft follows from the kernel and these, and a trial of it changes them.
struct DraftChoices {
    /// A value for a scalar in place of the one that the source suggests.
    enum class Instead { Zero, One, Two, Width, Height, Items, Inner };

    Size3 extents{1, 1, 1};     ///< of the launch: work-items, or groups where each group takes one row
    std::int64_t inner = 0;     ///< the length of a loop that an argument limits
    Size3 group{};              ///< the size that the kernel is written for, or zeros
    bool groupIsProven = false; ///< a trial has shown that a smaller one leaves local memory unwritten
    /// The global size stays as it is whatever the local size, since the work would otherwise grow with the group.
    bool keepsGlobalSize = false;
    std::int64_t launchOffset = 0;
    std::map<std::size_t, Instead> scalars;     ///< by the symbol's number
    std::map<std::string, std::string> reals;   ///< by the part's name
    std::string realRange;                      ///< of floating-point input, where 0 to 1 does not do
    std::map<std::size_t, std::int64_t> growth; ///< a factor for a buffer or for local memory, by the argument's number
    std::set<std::size_t> shifted;              ///< buffers and images that are read before their start
    bool trustsGuards = false;                  ///< buffers have no room for a halo, since the kernel tests its edges
};

} // namespace ndtune
