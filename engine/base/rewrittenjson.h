#pragma once

#include "engine/base/json.h"
#include "engine/base/rewrittenkernel.h"

namespace ndtune {

/// The source is a list of lines, so that a table can be read and compared.
Json toJson(const RewrittenKernel& kernel);

/// Throws InputError without a place, or one of nlohmann's exceptions, for the caller to give a file and line.
RewrittenKernel rewrittenKernelFromJson(const Json& json);

} // namespace ndtune
