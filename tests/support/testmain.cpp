#include "engine/base/installation.h"
#include "tests/support/scratch.h"

#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv)
{
    // One compile for each kernel, not one for each local size, and kept between runs.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    ::setenv("POCL_CACHE_DIR", ndtune::installedPath("tests/pocl-cache").c_str(), 0);
    // PoCL's own choice of local size follows its thread count, and must not be one at which a test's kernel fails.
    ::setenv("POCL_MAX_PTHREAD_COUNT", "2", 0);
    ::setenv("RC_PARAMS", "seed=1", 0);
    ::setenv("QT_QPA_PLATFORM", "offscreen", 1);

    // No test may touch the user's own settings.
    const ndtune::test::Scratch home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"})
        ::setenv(name, home.path(name).c_str(), 1);

    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
