#pragma once

#include "engine/base/value.h"

namespace ndtune {

/// As toString(), but a whole real is "2.0": as an integer it would divide differently.
std::string toSourceText(const Value& value);

/// What follows "-DNAME=" in a kernel's build options. Booleans are 0 and 1.
std::string toMacroText(const Value& value);

} // namespace ndtune
