#pragma once

#include "engine/analyser/oclgrind.h"

namespace ndtune {

/// Oclgrind can move values of the type half, but not compute with them. This makes each such operation one on floats,
/// between calls of the two functions below, which tracebuiltins.cpp provides.
void computeHalvesAsFloats(LLVMValueRef kernel);

inline constexpr const char* widenHalfName = "__ndtune_widen";
inline constexpr const char* narrowToHalfName = "__ndtune_narrow";

} // namespace ndtune
