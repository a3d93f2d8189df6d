#include "engine/program/aclmarks.h"
#include "engine/space/launchrules.h"
#include "engine/table/links.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

using namespace ndtune;

namespace {

/// A program of launches that each have a row, or a size of their own.
struct ModelProgram {
    std::vector<Row> rows;
    std::vector<SeenLaunch> launches;
    std::vector<std::optional<std::size_t>> rowOfLaunch;

    Size3 sizeOf(std::size_t launch, const std::vector<Size3>& table) const
    {
        const Size3 lws = rowOfLaunch[launch] ? table[*rowOfLaunch[launch]] : launches[launch].lws;
        return aclLaunches(lws, launches[launch].gws, launches[launch].maxGroupSize) ? lws : driverChoice;
    }

    /// Returns how many runs it took, or 0 where a run would have failed or the links are wrong.
    unsigned link()
    {
        std::vector<Size3> table;
        std::ranges::transform(rows, std::back_inserter(table), &Row::lws);
        for (std::size_t launch = 0; launch < launches.size(); ++launch)
            launches[launch].lws = sizeOf(launch, table);
        RowFinder finder(rows, launches);
        unsigned runs = 1;
        for (; !finder.isDone() && runs < 40; ++runs) {
            table = finder.nextMarks();
            std::vector<std::optional<Size3>> seen;
            for (std::size_t launch = 0; launch < launches.size(); ++launch) {
                const SeenLaunch& made = launches[launch];
                const Size3 lws = sizeOf(launch, table);
                if (lws != driverChoice && !made.nonUniformGroups && paddedSize(made.gws, lws) != made.gws)
                    return 0;
                seen.emplace_back(lws);
            }
            finder.observe(table, seen);
        }
        return finder.isDone() && finder.contradictions() == 0 && finder.rowsOfLaunches() == rowOfLaunch ? runs : 0;
    }
};

std::size_t anyBelow(std::size_t limit)
{
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

} // namespace

RC_GTEST_PROP(AclMarks, LinkEveryLaunchInFewRuns, ())
{
    const std::vector<Size3> globals{{1, 1, 1}, {7, 1, 1}, {16, 7, 3}, {64, 56, 56}, {2, 1009, 1}};
    const std::vector<Size3> locals{driverChoice, {1, 1, 1}, {128, 1, 1}};
    const bool nonUniform = anyBelow(2) == 0;
    ModelProgram program;
    for (std::size_t row = 1 + anyBelow(12); row > 0; --row)
        program.rows.push_back({"k" + std::to_string(anyBelow(3)) + "_" + std::to_string(row), locals[anyBelow(3)]});
    for (std::size_t launch = 1 + anyBelow(8); launch > 0; --launch) {
        program.launches.push_back({"k" + std::to_string(anyBelow(3)), globals[anyBelow(5)], locals[anyBelow(2)],
                                    nonUniform, anyBelow(2) == 0 ? 16U : 256U});
        program.rowOfLaunch.push_back(anyBelow(4) == 0 ? std::nullopt : std::optional(anyBelow(program.rows.size())));
    }
    const unsigned runs = program.link();
    RC_ASSERT(runs > 0U);
    RC_ASSERT(runs <= 10U);
}

TEST(AclMarks, ANetworkTakesOneMarkedRun)
{
    ModelProgram program;
    for (std::size_t row = 0; row < 33; ++row) {
        program.rows.push_back({(row == 0 ? "softmax_" : "gemm_") + std::to_string(row)});
        program.launches.push_back({row == 0 ? "softmax_x" : "gemm_mm",
                                    row == 0 ? Size3{1, 1, 1} : Size3{16 + row, 256, 1}, driverChoice, true});
        program.rowOfLaunch.emplace_back(row);
    }
    EXPECT_EQ(program.link(), 2U);
}

TEST(AclMarks, ASizeThatFitsNoRowIsAContradiction)
{
    RowFinder finder({{"a"}, {"b"}}, {{"k", {64, 64, 1}}});
    finder.observe(finder.nextMarks(), {Size3{64, 64, 1}});
    EXPECT_EQ(finder.contradictions(), 1U);
    EXPECT_FALSE(finder.rowsOfLaunches()[0]);
}
