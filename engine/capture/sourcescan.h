#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

// What the layer must know of a program's source. It has no compiler, so these go by tokens.

/// The source without its comments, and without the constants at its end that nothing names. Programs add such text to
/// defeat a driver's cache. Any other source is returned as it is. Keys hold its hash, so it must never change.
std::string withoutInertText(std::string_view source);

/// The name of a variable in the global address space that keeps its value from one launch to the next.
std::optional<std::string> programScopeVariable(std::string_view source);

} // namespace ndtune
