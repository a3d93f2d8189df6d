#pragma once

#include "engine/capture/launchcopy.h"
#include "engine/layer/objects.h"

namespace ndtune::layer {

/// Where the content of one of a copy's buffers or images lies on the device.
struct Region {
    std::size_t memory = 0; ///< its place in the copy
    cl_mem object = nullptr;
    std::size_t offset = 0;
    std::array<std::size_t, 3> pixels{}; ///< zeros for a buffer
};

/// Fills in the copy's arguments, memory and samplers, without contents. Throws Error with the reason where the launch
/// cannot be replayed.
std::vector<Region> describeArguments(cl_kernel handle, const Kernel& kernel, LaunchCopy& copy);

} // namespace ndtune::layer
