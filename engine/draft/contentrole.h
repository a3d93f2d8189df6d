#pragma once

#include "engine/analysis/indexmodel.h"

namespace ndtune {

/// What a buffer's numbers are to the kernel, which decides what a draft may fill it with.
enum class ContentRole {
    Data,
    Tickets,   ///< a counter, whose atomic increments pick places in a list
    RowStarts, ///< where loops begin, as in a sparse matrix: they must rise
    Small,     ///< lengths of loops, places in local memory, or members of a structure
    Targets,   ///< where to write: they must differ
    Bins,      ///< indices that a byte could hold
    Sources,   ///< where to read
};

inline constexpr std::int64_t draftRowLength = 8;
inline constexpr std::int64_t largestSmallContent = 8;

/// For each argument.
std::vector<ContentRole> contentRoles(const ModelledKernel& kernel);

} // namespace ndtune
