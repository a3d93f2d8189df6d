#include "engine/analysis/kernelfacts.h"

#include "tests/support/expect.h"
#include "tests/support/scratch.h"

#include <cstdlib>
#include <filesystem>

namespace ndtune::test {
namespace {

using Cause = AnalyserError::Cause;

class AnalyserClient : public testing::Test {
protected:
    void SetUp() override { ::setenv("NDTUNE_ANALYSER_CACHE", scratch.path("cache").c_str(), 1); }

    void TearDown() override
    {
        ::unsetenv("NDTUNE_ANALYSER");
        ::unsetenv("NDTUNE_ANALYSER_CACHE");
    }

    void replaceAnalyser(const std::string& script) const
    {
        std::filesystem::permissions(scratch.write("analyser", "#!/bin/sh\n" + script),
                                     std::filesystem::perms::owner_all);
        ::setenv("NDTUNE_ANALYSER", scratch.path("analyser").c_str(), 1);
    }

    std::optional<Cause> failureOf(const AnalyserOptions& options = {}) const
    {
        try {
            kernelFacts(source, "k", options);
        } catch (const AnalyserError& error) {
            return error.cause();
        }
        return std::nullopt;
    }

    Scratch scratch;
    KernelSource source{"kernel void k(global int* a) { a[0] = 1; }"};
};

TEST_F(AnalyserClient, ACachedAnswerServesWithoutTheProgramUnlessItIsDamaged)
{
    EXPECT_EQ(failureOf(), std::nullopt);
    ::setenv("NDTUNE_ANALYSER", scratch.path("none").c_str(), 1);
    EXPECT_TRUE(kernelFacts(source, "k").arguments.at(0).written);
    source.options = "-DOTHER";
    EXPECT_EQ(failureOf(), Cause::Absent);
    source.options.clear();
    for (const auto& entry : std::filesystem::directory_iterator(scratch.path("cache")))
        std::filesystem::resize_file(entry, entry.file_size() - 1);
    EXPECT_EQ(failureOf(), Cause::Absent);
}

TEST_F(AnalyserClient, AnotherBuildOfTheProgramIsAskedAgain)
{
    EXPECT_EQ(failureOf(), std::nullopt);
    replaceAnalyser("echo first >&2; echo no library >&2; exit 127");
    EXPECT_EQ(messageOf<AnalyserError>([&] { kernelFacts(source, "k"); }),
              "ndtune-analyser failed (status 127): no library");
}

TEST_F(AnalyserClient, AProgramThatHangsIsEndedAtTheLimitOrOnAStop)
{
    replaceAnalyser("exec sleep 600");
    EXPECT_EQ(failureOf({.maxSeconds = 0.05}), Cause::TimedOut);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(kernelFacts(source, "k", {stop.get_token()}), Stopped);
}

TEST_F(AnalyserClient, MacrosThatGrowWithoutBoundEndAtALimit)
{
    source.text = "#define A0 1 +\n";
    for (int level = 1; level < 50; ++level)
        source.text += "#define A" + std::to_string(level) + " A" + std::to_string(level - 1) + " A" +
                       std::to_string(level - 1) + "\n";
    source.text += "kernel void k(global int* a) { a[0] = A49 1; }";
    EXPECT_NE(failureOf({.maxSeconds = 1, .maxBytes = 128 << 20}), std::nullopt);
}

} // namespace
} // namespace ndtune::test
