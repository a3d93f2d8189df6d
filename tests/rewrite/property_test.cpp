#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "tests/rewrite/kernelgenerator.h"
#include "tests/support/program.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace ndtune::test {

namespace {

std::string launchLine(const GeneratedCase& made, const LaunchMapping& mapping)
{
    const Size3 lws = mapping.dimensions != 0 ? made.lws : driverChoice;
    std::string line = formatText("{} {}", made.kernel, made.launch.dimensions);
    for (const Size3& size : {mapping.offset(made.launch.offset), mapping.globalSize(made.launch.gws, lws), lws})
        line += formatText(" {} {} {}", size[0], size[1], size[2]);
    for (unsigned axis = 0; axis < mapping.dimensions; ++axis)
        line += formatText(" {}", made.launch.gws[axis]);
    return line + "\n";
}

/// NDTUNE_REWRITE_ROUNDS repeats this with further seeds.
void expectSameBytes(std::vector<std::string> command, unsigned firstSeed, unsigned count)
{
    const char* wanted = std::getenv("NDTUNE_REWRITE_ROUNDS");
    command.push_back(installedPath("tests/bin/rewrite_launcher"));
    unsigned merged = 0;
    for (std::int64_t round = 0; round < parseInteger(wanted != nullptr ? wanted : "").value_or(1); ++round) {
        std::vector<std::pair<GeneratedCase, RewrittenKernel>> cases;
        std::string source[2];
        std::string launches[2];
        for (; cases.size() < count; ++firstSeed) {
            GeneratedCase made = generateCase(firstSeed);
            RewrittenKernel rewritten;
            ASSERT_NO_THROW(
                rewritten = rewriteKernel(analyseForRewriting({made.source}, made.kernel), made.launch, made.recipe))
                << made.source;
            source[0] += made.source;
            source[1] += rewritten.source;
            launches[0] += launchLine(made, {});
            launches[1] += launchLine(made, rewritten.mapping);
            merged += rewritten.source.find("_items(") != std::string::npos ? 1 : 0;
            cases.emplace_back(std::move(made), std::move(rewritten));
        }
        const Scratch scratch;
        Finished runs[2];
        for (const int side : {0, 1}) {
            std::vector<std::string> words = command;
            words.insert(words.end(), {scratch.write("k.cl", source[side]), scratch.write("launches", launches[side])});
            runs[side] = runProgram(words);
            ASSERT_EQ(runs[side].status, 0) << runs[side].err;
            ASSERT_EQ(runs[side].err, "") << "from the seed " << cases.front().first.kernel;
        }
        const auto before = splitLines(runs[0].out);
        const auto after = splitLines(runs[1].out);
        for (std::size_t index = 0; index < count; ++index)
            ASSERT_EQ(before.at(index), after.at(index)) << cases[index].second.recipe << "\n"
                                                         << cases[index].second.source;
    }
    EXPECT_GT(merged, count / 4);
}

} // namespace

TEST(RewriteProperty, KeepsEveryByteOnPocl)
{
    expectSameBytes({}, 1, 5);
}

TEST(RewriteProperty, KeepsEveryByteAndAddsNoHazardUnderOclgrind)
{
    expectSameBytes({"oclgrind", "--data-races", "--build-options", "-cl-opt-disable"}, 1000, 16);
}

} // namespace ndtune::test
