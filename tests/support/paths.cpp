#include "tests/support/paths.h"

#include <cstdlib>

#include <unistd.h>

namespace ndtune::test {

std::string sourcePath(const std::string& relative)
{
    return NDTUNE_SOURCE_DIR "/" + relative;
}

std::string sharedPath(const std::string& relative)
{
    const char* folder = std::getenv("NDTUNE_SHARED");
    return (folder != nullptr ? folder : sourcePath("../shared")) + "/" + relative;
}

bool hasShared(const std::string& relative)
{
    return ::access(sharedPath(relative).c_str(), R_OK) == 0;
}

} // namespace ndtune::test
