#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ndtune {

// What a device can tell, by itself, of the work that a launch did. All counts are of scalars.

/// One buffer or image that the launch is given.
struct BufferSurvey {
    std::uint64_t memory = 0; ///< its index in the problem
    std::uint64_t values = 0;
    std::uint64_t bytes = 0;
    bool mayBeWritten = false;
    bool wasAllZero = false;
    std::uint64_t changed = 0;
    std::uint64_t notFinite = 0; ///< of the changed ones
    std::uint64_t repeated = 0;  ///< of the changed ones, those equal to the value a few places before
};

struct LaunchSurvey {
    std::vector<BufferSurvey> buffers;
    std::uint64_t workItems = 0;
    bool isCheckedLater = false; ///< later stages carry its unchecked output into a buffer that is compared
    std::vector<std::uint64_t> withReference; ///< the compared memory to which a reference file or a formula applies
    std::vector<std::vector<std::string>> argumentNames; ///< for each stage of the scope, as far as the driver tells
};

/// Extra launches on altered memory, which are neither timed nor checked.
enum class Probe {
    /// For each buffer, the values that the launch overwrites with what the problem had put there.
    Overwrites,
    /// One count: the output values that change when all but the start of the buffers is set to zero.
    Sensitivity,
    /// One count: the output values that change when scattered values of the buffers, ten for each that the launch
    /// changes, are made extreme. Where each output value comes from a few inputs only, most stay as they were.
    Scatter,
};

/// By memory index: one character for each byte of an element, not zero where OpenCL leaves that byte undefined.
using PaddingMasks = std::map<std::uint64_t, std::string>;

} // namespace ndtune
