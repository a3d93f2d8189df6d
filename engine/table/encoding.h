#pragma once

#include <optional>
#include <string>

namespace ndtune {

/// Nothing where the text is not UTF-8.
std::optional<std::string> toUtf16(std::string text, bool bigEndian);

bool isUtf8(std::string_view text);

} // namespace ndtune
