#pragma once

#include "gui/model/selection.h"
#include "gui/model/tuning.h"

namespace ndtune {

/// Queues a search of each marked target, or of its marked stages. The shown run's chosen baseline goes with it.
void tuneMarked(const Selection& selection, Tuning& tuning);

} // namespace ndtune
