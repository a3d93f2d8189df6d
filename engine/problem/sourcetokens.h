#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

using SourceTokens = std::span<const std::string>;

enum class Branches {
    Compiled, ///< those that a build without options takes
    All,      ///< also those that options could choose, except within a list of arguments
};

/// The words and single marks of OpenCL C, without comments, strings and directives, and with the source's own macros
/// written out. It is enough to read declarations by, and accepts any text.
std::vector<std::string> sourceTokens(std::string_view source, Branches branches);

/// The place after the bracket that closes the one at `open`, or the end.
std::size_t pastGroup(SourceTokens tokens, std::size_t open);

/// Cuts at a mark, where it is outside brackets.
std::vector<SourceTokens> splitTokens(SourceTokens tokens, std::string_view mark);

/// The value of an integer expression, in which names count as 0, as they do after #if.
std::optional<std::int64_t> constantOf(SourceTokens tokens);

} // namespace ndtune
