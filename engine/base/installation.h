#pragma once

#include <string>

namespace ndtune {

std::string version();

/// A path under the installation's root, which is found from the running program: "bin/ndtune-runner",
/// "share/ndtune/kernels". The environment variable NDTUNE_PREFIX names another root.
std::string installedPath(const std::string& relative);

} // namespace ndtune
