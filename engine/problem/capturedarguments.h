#pragma once

#include "engine/problem/problem.h"

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace ndtune {

/// An argument of a captured launch, as its kernel declares it. A capture knows only positions and bytes, and calls
/// its buffers "arg0", "arg1" and so on.
struct CapturedArgument {
    std::string name;
    std::string type;                   ///< of a scalar, or of what a pointer points to
    std::optional<ElementType> element; ///< of a buffer of numbers or vectors
    std::string memory;                 ///< the problem's name for a buffer or an image, and else empty
    std::string value;                  ///< "0.5", "1920x1080", "2.0 MiB"
    bool written = false;
};

/// In the kernel's order. Empty for a problem whose buffers have names of their own, and where the analyser cannot
/// read the kernel. Throws InputError and Stopped.
std::vector<CapturedArgument> capturedArguments(const Problem& problem, std::size_t stage, const DeviceInfo& device,
                                                const std::stop_token& stop);

/// The kernel's name for a buffer or an image, or else the problem's.
std::string memoryLabel(const std::vector<CapturedArgument>& arguments, const std::string& memory);

} // namespace ndtune
