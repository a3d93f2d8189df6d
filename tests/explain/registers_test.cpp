#include "engine/opencl/kernelresources.h"

#include <gtest/gtest.h>

namespace ndtune::test {

TEST(NvidiaLog, GivesEachKernelItsOwnRegistersAndSpills)
{
    const char* log = "ptxas info    : Compiling entry function 'copy_wide' for 'sm_90'\n"
                      "ptxas info    : Function properties for copy_wide\n"
                      "ptxas         .     312 bytes stack frame, 308 bytes spill stores, 400 bytes spill loads\n"
                      "ptxas info    : Used 255 registers, used 0 barriers\n"
                      "ptxas info    : Compiling entry function 'copy' for 'sm_90'\n"
                      "ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
                      "ptxas info    : Used 10 registers, used 0 barriers\n";
    const auto figuresOf = [&](const char* kernel) {
        KernelInfo info;
        readNvidiaLog(log, kernel, info);
        return Size3{info.registers, info.spilledBytes, info.privateMemoryBytes};
    };
    EXPECT_EQ(figuresOf("copy_wide"), (Size3{255, 308, 312}));
    EXPECT_EQ(figuresOf("copy"), (Size3{10, 0, 0}));
    EXPECT_EQ(figuresOf("other"), Size3());
}

} // namespace ndtune::test
