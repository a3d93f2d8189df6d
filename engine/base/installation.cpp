#include "engine/base/installation.h"

#include <cstdlib>
#include <filesystem>

namespace ndtune {

std::string version()
{
    return NDTUNE_VERSION;
}

std::string installedPath(const std::string& relative)
{
    namespace fs = std::filesystem;
    if (const char* prefix = std::getenv("NDTUNE_PREFIX"); prefix != nullptr && *prefix != '\0')
        return fs::path(prefix) / relative;
    std::error_code error;
    const fs::path root = fs::read_symlink("/proc/self/exe", error).parent_path().parent_path();
    // Tests and benchmarks lie one folder deeper than the programs.
    if (!fs::exists(root / "share/ndtune", error) && fs::exists(root.parent_path() / "share/ndtune", error))
        return root.parent_path() / relative;
    return root / relative;
}

} // namespace ndtune
