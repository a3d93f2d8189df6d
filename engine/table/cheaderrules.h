#pragma once

#include <string_view>

namespace ndtune {

// The part of the C header that applies size rules, as rulelookup.h does. '@' stands for the prefix.

/// Up to the first entry of the array of rules.
extern const std::string_view cHeaderRulesOpening;
/// From the array's end.
extern const std::string_view cHeaderRulesClosing;

} // namespace ndtune
