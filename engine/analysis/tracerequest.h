#pragma once

#include "engine/analysis/warpshape.h"
#include "engine/base/size3.h"
#include "engine/base/value.h"
#include "engine/data/randomfill.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

struct TracedImage {
    std::string channels; ///< empty where the memory is a buffer
    std::string channelType;
    std::uint64_t pixelBytes = 0;
    std::uint64_t width = 0, height = 0, depth = 0, layers = 0; ///< zero where a dimension is absent
    std::uint64_t rowPitch = 0;
};

/// A buffer or an image. Large contents are described, so that the analyser makes only the pages that are touched.
struct TracedMemory {
    std::string name;
    std::uint64_t bytes = 0; ///< 0 where no traced launch uses it
    TracedImage image;
    std::optional<std::size_t> parent;
    std::uint64_t offset = 0; ///< in its parent

    /// What it holds before the first launch: `content` if there is one, else `random`, else `pattern` repeated.
    std::shared_ptr<const std::string> content;
    std::optional<RandomFill> random;
    std::string pattern;
};

struct TracedArgument {
    enum class Kind { Memory, Sampler, Numbers, Local, Bytes, Null };

    Kind kind = Kind::Null;
    std::uint64_t number = 0;   ///< the memory's index, the sampler's bits as in OpenCL C, or the local bytes
    std::vector<Value> numbers; ///< a scalar or a vector's lanes, which take the type that the kernel declares
    std::string bytes;
};

struct TracedLaunch {
    std::shared_ptr<const std::string> source; ///< null where the program is a binary
    std::string options;
    std::string kernel;
    std::size_t dimensions = 1;
    Size3 gws{1, 1, 1}; ///< after any padding
    Size3 offset{};
    Size3 lws{1, 1, 1};
    bool lwsIsAssumed = false; ///< it stands for the driver's choice, and gives way to a size that the kernel requires
    bool isSliced = false;     ///< the first of several launches
    bool isRepeated = false;   ///< it runs until nothing changes, so its work-items may race by design
    bool usesHalves = false;   ///< the source names cl_khr_fp16, and the device has it
    std::vector<TracedArgument> arguments;
    std::vector<std::size_t> mayWrite; ///< memory that is not known to be read-only
};

struct TraceRequest {
    std::vector<TracedMemory> memory; ///< in the problem's order
    /// The stages before it. They are run where they are small and their output steers the traced launch.
    std::vector<TracedLaunch> earlier;
    TracedLaunch launch;
    WarpShape warp;
    bool withAxes = false; ///< also sample the addresses along each axis, for TraceProfile::axes
};

} // namespace ndtune
