#pragma once

#include "engine/search/run.h"

namespace ndtune {

/// The run with only those values of its local size and modifier that some trial has. A short search of a large space
/// then makes a small, full map.
Run withTriedValuesOnly(Run run);

} // namespace ndtune
