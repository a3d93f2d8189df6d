#pragma once

#include <string>

namespace ndtune::test {

/// A path in the source tree.
std::string sourcePath(const std::string& relative);

/// A path in the reference material, which is not part of the project: the folder "shared" beside the source tree, or
/// the one that NDTUNE_SHARED names.
std::string sharedPath(const std::string& relative);
bool hasShared(const std::string& relative);

} // namespace ndtune::test

#define SKIP_WITHOUT_SHARED(relative)                                                                                  \
    if (!ndtune::test::hasShared(relative))                                                                            \
    GTEST_SKIP() << "needs data that is not part of the project: " << ndtune::test::sharedPath(relative)
