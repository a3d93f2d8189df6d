#pragma once

#include "engine/problem/parameterspace.h"
#include "engine/search/observer.h"

namespace ndtune {

/// The legal rows of a list of configurations, each with every parameter. Without a header, the columns are the
/// parameters that the settings leave free, in order. Each row that is left out is a warning. Throws InputError.
std::vector<Values> readConfigList(const std::string& path, const Problem& problem, const DeviceInfo& device,
                                   RunObserver& observer);

ParameterSpace listedSpace(const Problem& problem, const std::vector<Values>& listed);

/// One point of the space for each listed row, with a modest and squarish local size.
std::vector<Configuration> startingPoints(const Space& space, const std::vector<Values>& listed);

/// Warns where a search ended before it had tried every row.
void reportUntried(const Run& run, const std::vector<Values>& listed, RunObserver& observer);

/// The request once for each row of a list of settings. Without a header, the columns are the problem's sizes, in
/// order. What is passed over is added to `notes`. Throws InputError.
std::vector<TargetRequest> applySetList(const TargetRequest& request, const std::string& path,
                                        std::vector<std::string>& notes);

} // namespace ndtune
