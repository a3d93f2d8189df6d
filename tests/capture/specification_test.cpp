// What the OpenCL specification lets programs and drivers do, and the layer must therefore bear.

#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "tests/capture/capturefixture.h"

#include <filesystem>

#include <dlfcn.h>

namespace ndtune::test {

namespace {

class Specified : public CaptureFixture {
protected:
    CapturedLaunch onlyLaunch(const Words& words, const std::string& name = "capture") const
    {
        const Capture found = captureUnchanged(scene(words), name);
        EXPECT_EQ(found.launches.size(), 1U);
        return found.launches.at(0);
    }

    const std::string m_layer = installedPath("lib/ndtune/libndtune-layer.so");
};

TEST_F(Specified, ACallbackSeesTheLaunchAfterItsEventWasReleased)
{
    EXPECT_EQ(capture(scene({"callback"})).out, "type 11f0, profiling -7\n");
    EXPECT_EQ(readCapture(m_scratch.path("capture")).problemPaths().size(), 1U);
}

TEST_F(Specified, SoDoesOneThatRunsInsideTheLayersOwnCall)
{
    m_environment.emplace_back("SPY_DRIVER=lazy");
    EXPECT_EQ(capture(scene({"callback"})).out, "type 11f0, profiling -7\n");
}

TEST_F(Specified, ACancelledLaunchFailsAsItWouldAndTheNextIsCopied)
{
    expectReplays(onlyLaunch({"cancelled"}));
}

TEST_F(Specified, TheLastCopyIsKeptWhereTheDriverTellsLate)
{
    m_environment.emplace_back("SPY_DRIVER=late");
    EXPECT_EQ(onlyLaunch({"repeat", "1"}).whyNotReplayed, "");
}

TEST_F(Specified, ALaterProcessHasTheLayerThoughAnotherIsNamedFirst)
{
    EXPECT_EQ(onlyLaunch({"restart"}).count, 3U);
}

TEST_F(Specified, AQueueFromTheExtensionIsTimed)
{
    EXPECT_GT(onlyLaunch({"extension"}).deviceMs, 0);
}

TEST_F(Specified, ARefusedBuildLeavesTheEarlierOptions)
{
    const CapturedLaunch launch = onlyLaunch({"rebuilt"});
    EXPECT_EQ(launch.options, "-DMORE=1");
    expectReplays(launch);
}

TEST_F(Specified, AReleasedArgumentIsNotTouched)
{
    EXPECT_EQ(onlyLaunch({"released"}).whyNotReplayed, "argument 0 was released before the launch");
}

TEST_F(Specified, TheLayerProvokesNoErrorThatTheProgramCouldHearOf)
{
    m_environment.emplace_back("SPY_DRIVER=fussy");
    EXPECT_EQ(onlyLaunch({"arguments"}).whyNotReplayed, "");
}

TEST_F(Specified, MipmapsAreNotTakenForTheirFirstLevel)
{
    m_environment.emplace_back("SPY_DRIVER=mipmaps");
    EXPECT_CONTAINS(launchOf(captureUnchanged(scene({"images"})), "blend").whyNotReplayed, "mipmaps");
}

TEST_F(Specified, ARaggedLaunchReplays)
{
    const std::string oclgrind = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
    if (!std::filesystem::exists(oclgrind))
        GTEST_SKIP() << "needs the package oclgrind";
    m_environment.push_back("OCL_ICD_VENDORS=" + oclgrind);
    expectReplays(onlyLaunch({"built", "", "-cl-std=CL2.0", "100"}));
}

TEST_F(Specified, ABinaryIsNotGivenArmsRegisterOption)
{
    m_environment.emplace_back("SPY_DRIVER=arm");
    const CapturedLaunch launch =
        onlyLaunch({"built", "#if 0\n#include <none>\n#endif", "-DA -fregister-allocation=32", "64"});
    const std::string text = readFile(launch.problemPath, 1 << 20);
    EXPECT_CONTAINS(text, "\nbinary = ");
    EXPECT_CONTAINS(text, "\noptions = \"-DA\"\n");
}

TEST_F(Specified, TheModifierIsSetForOneLaunchUnlessTheProgramHasItsOwn)
{
    const Words program = scene({"scheduled"});
    m_environment.emplace_back("SPY_DRIVER=arm");
    const std::string key = onlyLaunch({"scheduled"}).key;
    putRow({.key = key, .lws = {32, 1, 1}, .wbsm = -2});
    apply(program);
    EXPECT_EQ(takeDriverLog(), "wbsm -2\nscale 256 32\nwbsm 0\nwbsm 5\nscale 256 32\n");

    putRow({.key = key, .wbsm = 1});
    const Finished applied = apply(program, {"--json"});
    EXPECT_EQ(takeDriverLog(), "wbsm 1\nscale 256 driver\nwbsm 0\nwbsm 5\nscale 256 driver\n");
    EXPECT_CONTAINS(applied.err, "driver, with the row's batch size modifier");
    EXPECT_CONTAINS(applied.out, "\"changed\":1");

    m_environment.pop_back();
    apply(scene({"repeat", "1"}));
    EXPECT_EQ(takeDriverLog(), "scale 256 driver\n");
}

TEST_F(Specified, ALoaderWithTooFewCallsIsRefused)
{
    void* layer = ::dlopen(m_layer.c_str(), RTLD_NOW);
    ASSERT_NE(layer, nullptr);
    const auto initialise =
        reinterpret_cast<int (*)(unsigned, const void*, unsigned*, const void**)>(::dlsym(layer, "clInitLayer"));
    const std::array<void*, 64> calls{};
    unsigned count = 0;
    const void* table = nullptr;
    constexpr int invalidValue = -30;
    EXPECT_EQ(initialise(calls.size(), calls.data(), &count, &table), invalidValue);
}

// A program may unload the loader, whose calls the layer still needs at exit.
TEST_F(Specified, TheLayerHoldsTheLoader)
{
    EXPECT_CONTAINS(runProgram({"readelf", "--dynamic", m_layer}).out, "[libOpenCL.so.1]");
}

} // namespace

} // namespace ndtune::test
