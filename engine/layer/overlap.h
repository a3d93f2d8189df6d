#pragma once

#include "engine/capture/launchhistory.h"
#include "engine/layer/objects.h"

namespace ndtune::layer {

/// The memory that a living buffer or image covers.
MemoryExtent extentOf(cl_mem object);

/// Whether two arguments may share memory: one object passed twice, sub-buffers, an image made from a buffer, or host
/// pointers. Shared virtual memory may share with any other.
bool sharesMemory(const Argument& a, const Argument& b);

/// The history of this one launch.
ArgumentHistory argumentsOf(const Kernel& kernel);

} // namespace ndtune::layer
