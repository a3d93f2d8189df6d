#pragma once

#include "engine/report/html.h"
#include "engine/search/run.h"

namespace ndtune {

/// The trials as a coloured grid over two axes, with its legend. Nothing where no axis varies.
Html htmlMap(const Run& run);

} // namespace ndtune
