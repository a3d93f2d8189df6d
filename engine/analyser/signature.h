#pragma once

#include "engine/analyser/cursor.h"
#include "engine/analysis/kernelfacts.h"

namespace ndtune {

/// What a kernel's declaration tells, without its body.
KernelFacts readSignature(const Cursor& kernel);

} // namespace ndtune
