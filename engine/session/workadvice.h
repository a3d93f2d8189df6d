#pragma once

#include "engine/problem/problem.h"
#include "engine/problem/survey.h"
#include "engine/search/result.h"

#include <functional>
#include <span>

namespace ndtune {

/// A buffer's survey, with what the kernel's source and the probes add.
struct UsedBuffer : BufferSurvey {
    const MemorySpec* spec = nullptr;
    bool isRead = true;         ///< or may be, where the source cannot be read
    bool isKnownOutput = false; ///< the source has a store to it
    std::uint64_t written = 0;  ///< changed, or overwritten with what was there

    bool isInput() const { return isRead && written == 0 && !isKnownOutput; }
};

std::uint64_t totalOf(std::span<const UsedBuffer> buffers,
                      const std::function<std::uint64_t(const UsedBuffer&)>& count);
/// "'a', 'b'".
std::string namesOf(std::span<const UsedBuffer> buffers, const std::function<bool(const UsedBuffer&)>& test);

// The kinds of Reason::NoWork, in words. `suspects` is from suspectArguments.

Inconclusive wroteNothing(std::span<const UsedBuffer> buffers, bool isCaptured, const std::string& suspects);
Inconclusive wroteSliver(std::span<const UsedBuffer> buffers, std::uint64_t workItems, const std::string& suspects);
Inconclusive readNothing(const std::string& inputs, const std::string& suspects);
Inconclusive workedOnZeros(const std::string& inputs, bool isCaptured);

} // namespace ndtune
