#pragma once

#include "engine/opencl/programcache.h"

namespace ndtune {

/// Adds the registers and spills that the vendor's extension tells of a kernel. On NVIDIA that takes another build.
void addKernelResources(const Context& context, const Build& build, const cl::Kernel& kernel, KernelInfo& info);

/// Reads one kernel's part of a build log made with -cl-nv-verbose.
void readNvidiaLog(std::string_view log, const std::string& kernel, KernelInfo& info);

} // namespace ndtune
