#pragma once

#include "engine/base/size3.h"

#include <string>

namespace ndtune {

/// "1920x1080", or "driver" for the driver's choice. Axes past `dimensions` are shown only where they are not 1.
/// Launch keys contain this text, so it must not change.
std::string sizeText(const Size3& size, unsigned dimensions = 1);

/// "34%" for 0.34, with a decimal below 10%.
std::string formatPercent(double part);

/// "1.25", with a third decimal where two would show the least gain that a verdict names, 0.3%, as 1.00.
std::string formatRatio(double ratio);

} // namespace ndtune
