#include "engine/base/files.h"
#include "engine/base/format.h"
#include "tests/kernels/library.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"

#include <complex>

namespace ndtune::test {
namespace {

struct Vectors {
    std::size_t n = 0;
    std::size_t xOffset = 0, xStride = 1, yOffset = 0, yStride = 1, resultOffset = 0;
    bool conjugate = false;

    Settings settings(const std::string& precision) const
    {
        return {{"precision", precision},
                {"n", std::to_string(n)},
                {"x_offset", std::to_string(xOffset)},
                {"x_stride", std::to_string(xStride)},
                {"y_offset", std::to_string(yOffset)},
                {"y_stride", std::to_string(yStride)},
                {"result_offset", std::to_string(resultOffset)},
                {"conjugate", conjugate ? "1" : "0"}};
    }
};

const std::vector<Vectors> cases{
    {1}, {3}, {8192}, {100003}, {40001, 4, 1, 8, 1, 0, true}, {777, 1, 1, 0, 1, 2}, {9973, 5, 3, 2, 2, 1, true}};
const std::vector<std::string> precisions{"single", "double", "complex_single", "complex_double"};

TEST(Dot, IsExactOnWholeNumbers)
{
    Library library;
    for (const std::string& precision : precisions) {
        const std::size_t reals = precision.starts_with("complex") ? 2 : 1;
        const auto bytes = precision.ends_with("double") ? bytesOf<double> : bytesOf<float>;
        for (const Vectors& each : cases) {
            SCOPED_TRACE(toString(each.settings(precision)));
            const auto x = randomNumbers((each.xOffset + (each.n - 1) * each.xStride + 1) * reals, -9, 9, 1);
            const auto y = randomNumbers((each.yOffset + (each.n - 1) * each.yStride + 1) * reals, -9, 9, 2);
            const auto element = [&](const std::vector<double>& values, std::size_t place) {
                return std::complex(values[place * reals], reals == 2 ? values[place * 2 + 1] : 0);
            };
            std::complex<double> sum;
            for (std::size_t k = 0; k < each.n; ++k) {
                const auto left = element(x, each.xOffset + k * each.xStride);
                sum += (each.conjugate ? std::conj(left) : left) * element(y, each.yOffset + k * each.yStride);
            }
            std::vector<double> expected(each.resultOffset * reals);
            expected.insert(expected.end(), {sum.real(), sum.imag()});
            expected.resize((each.resultOffset + 1) * reals);
            EXPECT_EQ(
                library.run("dot", each.settings(precision), {{"x", bytes(x)}, {"y", bytes(y)}}, {"result"})["result"],
                expected);
        }
    }
}

TEST(Dot, AgreesWithItsFormulaInEveryPrecision)
{
    Library library;
    for (const std::string& precision : precisions) {
        for (const Vectors& each : {cases[3], cases[4], cases[6]}) {
            Settings settings = each.settings(precision);
            settings.insert({{"WGS1", "64"}, {"WGS2", "64"}});
            const auto run = library.session().tune({"dot", settings}, {}, nullptr).at(0);
            EXPECT_TRUE(run.trials().at(0).verified) << toString(settings) << run.result->failure;
        }
    }
}

TEST(Dot, OclgrindFindsNoInvalidAccessAndNoRace)
{
    if (!hasOclgrind())
        GTEST_SKIP() << "needs the package oclgrind";
    Library library(underOclgrind());
    for (const char* precision : {"single", "complex_double"}) {
        for (const char* offset : {"0", "3"}) {
            library.run("dot",
                        {{"n", "37"}, {"precision", precision}, {"x_offset", offset}, {"WGS1", "8"}, {"WGS2", "4"}}, {},
                        {});
            EXPECT_EQ(library.takeNotes(), "") << precision << ' ' << offset;
        }
    }
}

TEST(Dot, TunesBothGroupSizesJointly)
{
    Library library;
    const auto runs = library.session().tune({"dot", {{"n", "100003"}}},
                                             {.mode = Mode::Full, .budget = {.maxLaunches = 200}}, nullptr);
    ASSERT_EQ(runs.size(), 1U);
    const auto& run = runs[0];
    EXPECT_EQ(toString(run.info.baseline), "WGS1=64 WGS2=64");
    EXPECT_EQ(run.info.metric.unit, "GB/s");
    EXPECT_DOUBLE_EQ(run.info.metric.work, 200007 * 4 / 1e9);
    ASSERT_EQ(run.trials().size(), 36U);
    for (const Trial& trial : run.trials())
        EXPECT_TRUE(trial.verified) << toString(trial.configuration) << trial.detail;

    const auto best = [&](const char* name) {
        return static_cast<std::uint64_t>(*toNumber(run.result->best.parameters.at(name)));
    };
    ASSERT_EQ(run.result->stages.size(), 2U);
    EXPECT_EQ(run.result->stages[0].gws[0], 2 * best("WGS1") * best("WGS2"));
    EXPECT_EQ(run.result->stages[1].lws[0], best("WGS2"));
}

TEST(Dot, TunesEachStageAloneOnRequest)
{
    Library library;
    const TuneOptions options{
        .mode = Mode::Full, .budget = {.maxLaunches = 60}, .pipeline = PipelineTuning::StageByStage};
    const auto runs = library.session().tune({"dot", {{"n", "100003"}}}, options, nullptr);
    ASSERT_EQ(runs.size(), 2U);
    for (const auto& run : runs) {
        EXPECT_EQ(run.trials().size(), 6U) << run.info.key;
        for (const Trial& trial : run.trials())
            EXPECT_TRUE(trial.verified) << toString(trial.configuration) << trial.detail;
    }
}

TEST(Dot, TheHostFindsAFaultThatEveryConfigurationShares)
{
    const Scratch scratch;
    std::string source = readText(sourcePath("kernels/dot/dot.cl"), 1 << 20);
    const std::string rest = "share_of(n - done,";
    scratch.write("dot.cl", source.replace(source.find(rest), rest.size(), "share_of(n - done - 1,"));
    const auto problem = scratch.write("dot.toml", readText(sourcePath("kernels/dot/dot.toml"), 1 << 20));

    Library library;
    const auto run =
        library.session().tune({problem, {{"n", "1000003"}, {"WGS1", "64"}, {"WGS2", "64"}}}, {}, nullptr).at(0);
    EXPECT_EQ(run.result->verdict, Verdict::Failed);
    EXPECT_CONTAINS(run.result->failure, "differ from the formula");
}

} // namespace
} // namespace ndtune::test
