#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace ndtune {

/// How many bytes are inspected on each side of a buffer.
inline constexpr std::size_t guardBytes = 4096;

/// The content of a buffer's front guard, followed by that of its back guard. It differs from buffer to buffer and from
/// word to word, so that a kernel which copies one guard onto another, or takes the larger, is caught. As floats the
/// words lie between 8 and 32, so that adding one to another shows too.
std::string guardContent(const std::string& bufferName);

} // namespace ndtune
