#include "engine/base/figuretext.h"

#include "engine/base/format.h"

namespace ndtune {

std::string sizeText(const Size3& size, unsigned dimensions)
{
    if (size == driverChoice)
        return "driver";
    std::string text = std::to_string(size[0]);
    for (unsigned axis = 1; axis < 3; ++axis) {
        if (axis < dimensions || size[axis] > 1 || size[2] > 1)
            text += "x" + std::to_string(size[axis]);
    }
    return text;
}

std::string formatPercent(double part)
{
    return formatText("{:.{}f}%", 100 * part, part > 0 && part < 0.0995 ? 1 : 0);
}

std::string formatRatio(double ratio)
{
    return formatText("{:.{}f}", ratio, ratio >= 1.003 && ratio <= 1.005 ? 3 : 2);
}

} // namespace ndtune
