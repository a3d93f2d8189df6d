#pragma once

#include "engine/base/size3.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ndtune {

/// What a kernel's arguments did over several launches. Arguments go by their index.
struct ArgumentHistory {
    bool known = false; ///< false where the layer did not follow them, as in older captures
    std::map<unsigned, std::string> constantScalars; ///< the bytes of those that never changed
    std::set<unsigned> varyingScalars;
    std::set<unsigned> overlapping; ///< buffers and images that shared memory with another argument at some launch

    /// Takes in further launches of the same kernel. Returns whether that changed anything.
    bool merge(const ArgumentHistory& more);

    bool operator==(const ArgumentHistory&) const = default;
};

/// The occurrences of a distinct launch that took about equally long. A loop bound among the arguments makes several.
struct DurationClass {
    std::uint64_t firstOccurrence = 0; ///< counted from 0 in each process
    double meanMs = 0;
    double totalMs = 0; ///< at least two thirds of the true total
};

/// A copy of one chosen occurrence of a launch.
struct LaunchSample {
    std::uint64_t occurrence = 0; ///< the one that was asked for
    std::string problemPath;
    Size3 gws{};
    Size3 lws = driverChoice; ///< as the program gave it
};

} // namespace ndtune
