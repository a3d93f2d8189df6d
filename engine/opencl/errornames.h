#pragma once

#include <string>

namespace ndtune {

/// "CL_INVALID_WORK_GROUP_SIZE (-54)".
std::string openClErrorName(int status);

} // namespace ndtune
