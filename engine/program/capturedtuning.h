#pragma once

#include "engine/search/run.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

// What `tune` needs where its targets are many, as in a capture.

/// The targets that have a kernel which one of the shell patterns matches, and of those the `top` with the most device
/// time in their capture. Throws InputError where none is left.
std::vector<TargetRequest> selectTargets(std::vector<TargetRequest> targets, const std::vector<std::string>& patterns,
                                         std::optional<std::uint64_t> top);

/// Each kernel's time before and after, as `optimize` shows them, and the total. A captured launch counts as often as
/// its program made it. `table` may be empty.
std::vector<std::string> tuningSummary(const std::vector<Run>& runs, const std::string& table);

} // namespace ndtune
