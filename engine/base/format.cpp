#define FMT_HEADER_ONLY
#include "engine/base/format.h"

#include <fmt/format.h>

#include <array>

namespace ndtune {

namespace {

std::string threeDigits(double value, const char* unit)
{
    const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return formatText("{:.{}f} {}", value, decimals, unit);
}

} // namespace

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments)
{
    return fmt::vformat(pattern, arguments);
}

std::string formatMilliseconds(double ms)
{
    if (ms < 0.9995)
        return threeDigits(ms * 1000, "us");
    return ms < 999.5 ? threeDigits(ms, "ms") : threeDigits(ms / 1000, "s");
}

std::string formatBytes(unsigned long long bytes)
{
    if (bytes < 1024)
        return formatText("{} B", bytes);
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < units.size(); ++unit)
        value /= 1024;
    return threeDigits(value, units[unit]);
}

} // namespace ndtune
