#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ndtune {

inline constexpr std::uint64_t maxTableBytes = 1ULL << 30;
inline constexpr std::size_t maxTableRows = 4'000'000;
inline constexpr std::size_t maxKeyBytes = 4096;
/// ACL reads its numbers as ints.
inline constexpr std::int64_t maxTableNumber = 2'147'483'647;
/// A reader gives up after this many errors.
inline constexpr std::size_t maxReadErrors = 100;

/// "1 row", "3 rows".
inline std::string countOf(std::size_t count, std::string_view noun = "row")
{
    return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

} // namespace ndtune
