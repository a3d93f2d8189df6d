#pragma once

namespace ndtune {

/// The OpenCL C of the Comparer's kernels. It is built once for each scalar type.
extern const char* const checkKernelSource;

} // namespace ndtune
