#include "engine/base/format.h"
#include "tests/kernels/library.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

#include <algorithm>
#include <cstdlib>
#include <random>

namespace ndtune::test {
namespace {

struct Product {
    std::size_t m = 0, n = 0, k = 0, batches = 1;
};

/// A row of one of ACL's config lists, whose length tells its strategy.
Settings configOf(const std::vector<unsigned long>& row)
{
    using Names = std::vector<const char*>;
    const Names names = row.size() == 3 ? Names{"m0", "n0", "k0"}
                        : row.size() == 7
                            ? Names{"m0", "n0", "k0", "h0", "interleave_rhs", "transpose_rhs", "export_to_cl_image_rhs"}
                            : Names{"m0",
                                    "n0",
                                    "k0",
                                    "v0",
                                    "h0",
                                    "interleave_lhs",
                                    "interleave_rhs",
                                    "transpose_rhs",
                                    "export_to_cl_image_rhs"};
    Settings settings{{"strategy", row.size() == 3 ? "native" : row.size() == 7 ? "reshaped_rhs_only" : "reshaped"}};
    for (std::size_t column = 0; column < row.size(); ++column)
        settings[names[column]] = std::to_string(row[column]);
    return settings;
}

Settings sized(Settings settings, const Product& product)
{
    settings.insert({{"M", std::to_string(product.m)},
                     {"N", std::to_string(product.n)},
                     {"K", std::to_string(product.k)},
                     {"B", std::to_string(product.batches)}});
    return settings;
}

/// Small whole numbers make every order of adding exact.
void expectExact(Library& library, const Settings& config, const Product& product)
{
    const auto [m, n, k, batches] = product;
    const auto lhs = randomNumbers(batches * m * k, -9, 9, 1);
    const auto rhs = randomNumbers(batches * k * n, -9, 9, 2);
    std::vector<double> expected(batches * m * n);
    for (std::size_t row = 0; row < batches * m; ++row) {
        for (std::size_t step = 0; step < k; ++step) {
            for (std::size_t column = 0; column < n; ++column)
                expected[row * n + column] += lhs[row * k + step] * rhs[(row / m * k + step) * n + column];
        }
    }
    const Settings settings = sized(config, product);
    const auto outputs =
        library.run("gemm", settings, {{"lhs", bytesOf<float>(lhs)}, {"rhs", bytesOf<float>(rhs)}}, {"dst"});
    EXPECT_TRUE(outputs["dst"] == expected) << toString(settings);
}

// Shapes of one list share their alignments, and so their builds.
const std::vector<Product> odd{{1, 1, 1}, {37, 29, 53, 2}, {2, 67, 3, 3}};
const std::vector<Product> even{{5, 2, 2}, {19, 22, 38, 2}};
const std::vector<Product> alignedProducts{{32, 64, 32}, {3, 4, 4}, {21, 44, 52, 2}};

TEST(Gemm, IsExactAtRaggedSizes)
{
    Library library;
    const std::vector<std::pair<std::vector<unsigned long>, std::vector<Product>>> cases{
        {{3, 8, 4}, odd},
        {{1, 3, 16}, alignedProducts},
        {{5, 4, 8}, even},
        {{2, 16, 3}, alignedProducts},
        {{5, 3, 8, 2, 1, 0, 0}, odd},
        {{1, 2, 16, 3, 0, 1, 0}, even},
        {{2, 3, 4, 3, 1, 1, 1}, alignedProducts},
        {{3, 4, 3, 2, 3, 1, 0, 0, 0}, odd},
        {{7, 2, 2, 3, 2, 0, 1, 1, 0}, even},
        {{2, 8, 2, 1, 2, 0, 0, 0, 1}, odd},
        {{4, 4, 16, 4, 4, 1, 1, 1, 0}, alignedProducts}};
    for (const auto& [row, products] : cases) {
        for (const Product& product : products)
            expectExact(library, configOf(row), product);
    }
}

TEST(Gemm, FitsADeviceWithSmallGroups)
{
    Library library({"POCL_MAX_WORK_GROUP_SIZE=16"});
    expectExact(library, configOf({3, 4, 3, 2, 3, 1, 0, 0, 0}), odd[1]);
}

TEST(Gemm, OclgrindFindsNoInvalidAccessAndNoRace)
{
    if (!hasOclgrind())
        GTEST_SKIP() << "needs the package oclgrind";
    Library library(underOclgrind());
    for (const std::vector<unsigned long>& row : {std::vector<unsigned long>{3, 8, 4},
                                                  {5, 3, 8, 2, 1, 0, 0},
                                                  {2, 3, 4, 3, 1, 1, 1},
                                                  {4, 4, 16, 4, 4, 1, 1, 1, 0}}) {
        for (const Product& product : {Product{5, 7, 9, 2}, Product{3, 6, 10}, Product{8, 8, 8}}) {
            expectExact(library, configOf(row), product);
            EXPECT_LACKS(library.takeNotes(), "Kernel:") << toString(sized(configOf(row), product));
        }
    }
}

TEST(Gemm, RandomConfigsAreExact)
{
    Library library;
    std::mt19937 random(11);
    const auto pick = [&](std::initializer_list<unsigned long> values) {
        return values.begin()[random() % values.size()];
    };
    // Every build costs a second or more.
    for (int round = std::getenv("NDTUNE_ALL_VARIANTS") != nullptr ? 150 : 3; round > 0; --round) {
        const auto n0 = pick({2, 3, 4, 8, 16});
        const auto k0 = pick({2, 3, 4, 8, 16});
        const auto transpose = random() % 2;
        const auto image = (transpose != 0 ? k0 : n0) % 4 == 0 ? random() % 2 : 0;
        const std::vector<std::vector<unsigned long>> rows{
            {random() % 8 + 1, n0, k0},
            {random() % 8 + 1, n0, k0, random() % 5 + 1, random() % 2, transpose, image},
            {transpose != 0 ? random() % 7 + 2 : pick({2, 3, 4, 8}), n0, k0, random() % 5 + 1, random() % 5 + 1,
             random() % 2, random() % 2, transpose, image}};
        expectExact(library, configOf(rows.at(static_cast<std::size_t>(round % 3))),
                    {random() % 40 + 1, random() % 70 + 1, random() % 70 + 1, random() % 3 + 1});
    }
}

TEST(Gemm, TimesItsStagesApartAndSaysThatTheImageIsCopied)
{
    Library library;
    const auto settings = sized(configOf({2, 8, 2, 1, 2, 0, 0, 0, 1}), odd[1]);
    const auto run = library.session().tune({"gemm", settings}, {.budget = {.maxLaunches = 20}}, nullptr).at(0);
    ASSERT_GT(run.trials().size(), 1U);
    for (const Trial& trial : run.trials()) {
        ASSERT_TRUE(trial.verified) << trial.detail;
        const Sample& sample = trial.samples.at(0);
        ASSERT_EQ(sample.stageMs.size(), 3U);
        EXPECT_NEAR(sample.stageMs[0] + sample.stageMs[1] + sample.stageMs[2], sample.ms, 1e-9);
    }
    if (library.session().device().imagePitchAlignment == 0) {
        EXPECT_CONTAINS(library.takeNotes(), "the copy is part of the time");
    }
}

TEST(Gemm, IgnoresPaddingOnEveryAxis)
{
    Library library;
    const auto previews = library.session().preview({"gemm", sized(configOf({3, 8, 4}), {5, 67, 3, 3})}, {}, nullptr);
    Configuration padded = previews.at(0).info.baseline;
    padded.lws = {4, 2, 2};
    const Outcome outcome = library.session().measure(previews[0].info, {padded}, 1, 60).at(0).outcome;
    EXPECT_TRUE(outcome.checked && outcome.status == Status::Ok) << outcome.detail;
}

TEST(Gemm, RefusesWhatAclAndTheDeviceDoNotAllow)
{
    Library library;
    const auto message = [&](const Settings& settings) {
        return messageOf([&] { library.session().tune({"gemm", sized(settings, odd[0])}, {}, nullptr); });
    };
    EXPECT_CONTAINS(message(configOf({5, 4, 4, 1, 1, 0, 0, 0, 0})), "one_of(m0, 2, 3, 4, 8)");
    EXPECT_CONTAINS(message(configOf({4, 4, 3, 1, 0, 1, 1})), "% 4 == 0");
    if (!library.session().device().hasExtension("cl_khr_fp16")) {
        EXPECT_CONTAINS(message({{"precision", "f16"}}), "lacks cl_khr_fp16");
    }
}

TEST(Gemm, TurnsAclsListsIntoItsFourFiles)
{
    const Scratch scratch;
    const auto shapes = scratch.write("shapes.csv", "M,N,K,B\r\n3,4,4,1\r\n21,44,52,2\r\n");
    const auto tune = [&](const std::string& strategy, const std::string& configs) {
        const Finished finished = runNdtune({"tune", "gemm", "--set", "strategy=" + strategy, "--set-list", shapes,
                                             "--config-list", scratch.write("configs.csv", configs), "--max-launches",
                                             "30", "--journal", scratch.path("journal")});
        EXPECT_EQ(finished.status, 0) << finished.err;
        return finished.err;
    };
    EXPECT_CONTAINS(tune("native", "1,3,16\n4,5,4\n2,16,3\n"), "configs.csv:2: left out");
    // An older list has no column for the image, and 3 is not among the values of h0 that a search would try.
    EXPECT_CONTAINS(tune("reshaped_rhs_only", "2,3,4,3,1,1\n"), "the rows give no export_to_cl_image_rhs");
    tune("reshaped", "4,4,16,4,4,1,1,1,0\n");

    const Finished exported = runNdtune({"export", scratch.path("journal"), "--to", "gemm-tuner", "--tolerance-ms",
                                         "1e9", "--out", scratch.path("out")});
    ASSERT_EQ(exported.status, 0) << exported.err;
    for (const char* shape : {"\"3,4,4,1,f32\"", "\"21,44,52,2,f32\""})
        EXPECT_CONTAINS(scratch.read("out/gemm_type_selection.json"), shape);
    const std::string native = scratch.read("out/gemm_config_native.json");
    EXPECT_CONTAINS(native, "\"1,3,16\"");
    EXPECT_CONTAINS(native, "\"2,16,3\"");
    EXPECT_LACKS(native, "\"4,4,4\"");
    EXPECT_CONTAINS(scratch.read("out/gemm_config_reshapedonlyrhs.json"), "\"2,3,4,3,True,True,False\"");
    EXPECT_CONTAINS(scratch.read("out/gemm_config_reshaped.json"), "\"4,4,16,4,4,True,True,True,False\"");
    EXPECT_LACKS(scratch.read("out/gemm_config_reshaped.json"), "_reshape\":\"0.000000\"");
}

} // namespace
} // namespace ndtune::test
