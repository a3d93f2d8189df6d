#pragma once

#include "engine/base/json.h"
#include "engine/session/commonsize.h"

namespace ndtune {

/// Each choice, with what it costs every target.
void printCommonSizes(const std::vector<CommonSize>& choices);

Json commonSizesJson(const std::vector<CommonSize>& choices);

} // namespace ndtune
