#pragma once

#include "engine/problem/parameterspace.h"

namespace ndtune {

/// One list of local sizes for each free stage. An empty list leaves no combination.
using SizeLists = std::vector<std::vector<Configuration>>;

/// Every point of `parameters` with every combination of its sizes, which are `lists[listsOfPoint[point]]`. Each free
/// stage gets three axes, and the first also one for the batch size modifier if `wbsm` is set.
Space jointSpace(ParameterSpace parameters, const std::vector<const SizeLists*>& lists,
                 std::vector<std::uint32_t> listsOfPoint, const std::vector<std::string>& stageNames, bool wbsm,
                 const std::stop_token& stop);

} // namespace ndtune
