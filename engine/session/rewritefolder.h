#pragma once

#include "engine/search/run.h"

namespace ndtune {

/// Writes `problem.toml`, which runs the winning rewritten kernels of these runs of one problem, their sources, and
/// `rewrite.patch`. Returns the paths. Throws Error, also where that would replace one of the problem's own files.
std::vector<std::string> writeRewriteFolder(const std::vector<Run>& runs, const std::string& folder);

} // namespace ndtune
