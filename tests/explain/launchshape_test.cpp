#include "tests/explain/explaining.h"

namespace ndtune::test {

namespace {

/// "50% registers".
std::string occupancyOf(const DeviceInfo& device, std::uint64_t items, const KernelInfo& kernel,
                        std::uint64_t localBytes)
{
    const LaunchShape shape =
        launchShape(deviceModel(device, kernel, {}), kernel, {1 << 20, 1, 1}, {items, 1, 1}, localBytes);
    return formatText("{:g}% {}", 100 * shape.occupancy, toString(shape.limit));
}

} // namespace

TEST(Occupancy, IsTheLeastThatSlotsRegistersAndLocalMemoryAllow)
{
    EXPECT_EQ(occupancyOf(h100(), 256, {.registers = 32}, 0), "100% warp_slots");
    EXPECT_EQ(occupancyOf(h100(), 768, {.registers = 16}, 0), "75% warp_slots");
    EXPECT_EQ(occupancyOf(h100(), 32, {.registers = 16}, 0), "50% group_slots");
    EXPECT_EQ(occupancyOf(h100(), 256, {.registers = 33}, 0), "75% registers");
    EXPECT_EQ(occupancyOf(h100(), 128, {.registers = 255}, 0), "12.5% registers");
    EXPECT_EQ(occupancyOf(h100(), 128, {.registers = 16}, 32768), "37.5% local_memory");
}

TEST(Occupancy, UsesWhatOtherVendorsTell)
{
    const DeviceInfo mali{.type = "GPU", .computeUnits = 8, .warpsPerUnit = 64};
    EXPECT_EQ(occupancyOf(mali, 64, {.preferredMultiple = 16, .warpsPerUnit = 32}, 0), "50% registers");
    EXPECT_EQ(occupancyOf({.type = "GPU"}, 64, {}, 0), "0% unknown");
}

TEST(Waves, AndTheTailFollowFromTheGroups)
{
    const LaunchShape shape = launchShape(deviceModel(h100(), {}, {}), {}, {330 * 1024, 1, 1}, {1024, 1, 1}, 0);
    EXPECT_EQ(shape.waves, 1.25);
    EXPECT_NEAR(shape.tail, 1 - 2.5 / 3, 1e-12);
}

TEST(Peaks, AreInterpolatedAndKeptForEachDriver)
{
    const DevicePeaks peaks{.copies = {{1000, 3}, {5000, 11}}, .gflops = 7, .launchMs = 1};
    EXPECT_EQ(peaks.copyMs(500), 2);
    EXPECT_EQ(peaks.copyMs(2000), 5);
    EXPECT_EQ(peaks.copyMs(10000), 21);
    cachePeaks({.name = "board", .driver = "1"}, peaks);
    EXPECT_EQ(cachedPeaks({.name = "board", .driver = "1"}).value().gflops, 7);
    EXPECT_FALSE(cachedPeaks({.name = "board", .driver = "2"}));
}

} // namespace ndtune::test
