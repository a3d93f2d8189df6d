#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);

/// Cuts at each of the separator characters, keeping empty parts.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Lines that end in LF, CRLF or CR, without their ends. Line n of the file is element n - 1.
std::vector<std::string_view> splitLines(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The whole text as a decimal number with an optional sign, whatever the locale. Reals must be finite.
std::optional<std::int64_t> parseInteger(std::string_view text);
std::optional<double> parseReal(std::string_view text);

/// Whether the text could name a variable in C.
bool isIdentifier(std::string_view text);

/// The text with its control characters escaped, so that it cannot command a terminal. Line feeds and tabs stay.
std::string printable(std::string_view text);

/// A user's text for a message: in single quotes, on one line, and cut short where it is long.
std::string inQuotes(std::string_view text);

} // namespace ndtune
