#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

/// Rapid, Normal and Exhaustive walk ACL's lists. Full tries every legal configuration.
enum class Mode { Auto, Rapid, Normal, Exhaustive, Full };

std::string toString(Mode mode);
std::optional<Mode> parseMode(std::string_view text);

inline bool isAclMode(Mode mode)
{
    return mode != Mode::Auto && mode != Mode::Full;
}

} // namespace ndtune
