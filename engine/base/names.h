#pragma once

#include <string>

namespace ndtune {

/// Whether the source has the name as a whole word, even in a comment.
bool mentionsName(const std::string& source, const std::string& name);

} // namespace ndtune
