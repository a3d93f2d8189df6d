#pragma once

// Only format.cpp instantiates fmt's formatters, which saves seconds in every other file.
#ifndef FMT_ASSERT
#define FMT_ASSERT(condition, message) static_cast<void>(condition)
#endif
#include <fmt/core.h>

#include <string>

namespace ndtune {

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format for numbers and strings.
template <typename... Arguments>
std::string formatText(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments)
{
    return formatArguments(pattern, fmt::make_format_args(arguments...));
}

/// "12.4 us", "3.10 ms", "1.25 s".
std::string formatMilliseconds(double ms);

/// "512 B", "31.6 MiB".
std::string formatBytes(unsigned long long bytes);

} // namespace ndtune
