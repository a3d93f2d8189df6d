#pragma once

#include "engine/qt/noslots.h"
#include "engine/search/runinfo.h"

#include <map>
#include <memory>
#include <string>

namespace ndtune {

/// The problem file, the kernels' sources and what they include, by path. Input data is left out.
std::map<std::string, std::string> sourceTexts(const Problem& problem);

/// Throws Error.
void writeSourceSnapshot(const std::string& path, const Problem& problem);
/// The request's problem, read from the snapshot's texts in place of the files. Null where that fails.
std::shared_ptr<const Problem> readSourceSnapshot(const std::string& path, const TargetRequest& request);

} // namespace ndtune
