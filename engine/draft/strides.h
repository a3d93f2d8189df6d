#pragma once

#include "engine/draft/indexranges.h"

namespace ndtune {

struct FoundStride {
    std::size_t symbol = 0;
    Amount value;
    const IndexedAccess* access = nullptr; ///< where it steps through memory
};

/// The open argument that steps over the least of a buffer, with the value at which the parts that it steps over
/// follow each other without overlap.
std::optional<FoundStride> nextStride(const ModelledKernel& kernel, IndexRanges& ranges, Amounts& amounts);

} // namespace ndtune
