#pragma once

#include "engine/explain/causes.h"

#include <functional>

namespace ndtune {

/// The workload's sites by line, with those that behave alike as one.
std::vector<ExplainedAccess>
listAccesses(const Evidence& evidence, const std::function<std::vector<std::int64_t>(std::size_t site)>& warpOffsets);

} // namespace ndtune
