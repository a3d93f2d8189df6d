#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace ndtune {

/// The value of a size, a variant or a parameter.
using Value = std::variant<std::int64_t, bool, double, std::string>;
using Values = std::map<std::string, Value, std::less<>>;

/// "8", "true", "0.5", or the word itself.
std::string toString(const Value& value);

/// "TILE=2 UNROLL=true".
std::string toString(const Values& values);

/// An integer, true or false, or a real where the text is one, and else a word.
Value parseValue(std::string_view text);

/// Booleans count as 0 and 1. Words have no number.
std::optional<double> toNumber(const Value& value);

} // namespace ndtune
