#pragma once

#include "engine/capture/launchcopy.h"

namespace ndtune {

/// Whether the launch ran on data that would hide a mistake, such as a black frame: it changed nothing, wrote one value
/// everywhere, or its largest input holds one value.
bool isBlank(const LaunchCopy& copy);

} // namespace ndtune
