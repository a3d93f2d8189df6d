#pragma once

#include <string>
#include <string_view>

namespace ndtune {

/// XXH3-128 of the bytes, as 32 hexadecimal digits. Stored files hold these, so the function must never change.
std::string contentHash(std::string_view bytes);

} // namespace ndtune
