#pragma once

#include "engine/base/error.h"

#include <string>

namespace ndtune {

/// Where something was written, for messages.
struct Place {
    std::string file;
    std::size_t line = 0;

    [[noreturn]] void fail(const std::string& cause) const { throw InputError(file, line, cause); }
};

} // namespace ndtune
