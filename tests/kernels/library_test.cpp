// What holds for every kernel of the library.

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/session/target.h"
#include "engine/table/formats.h"
#include "engine/table/key.h"
#include "engine/table/table.h"
#include "tests/kernels/library.h"
#include "tests/support/expect.h"

#include <algorithm>
#include <set>

namespace ndtune::test {
namespace {

const std::vector<std::string> ids{"blur",
                                   "canny",
                                   "color_packed_to_packed",
                                   "color_packed_to_planar",
                                   "color_planar_to_packed",
                                   "color_planar_to_planar",
                                   "convolution_rectangle",
                                   "derivative",
                                   "direct_conv2d",
                                   "fast_corners",
                                   "gaussian_pyramid",
                                   "harris",
                                   "hog_descriptor",
                                   "hog_detector",
                                   "integral_image",
                                   "magnitude_phase",
                                   "sobel3x3",
                                   "sobel5x5",
                                   "sobel7x7",
                                   "transpose"};

constexpr Shape aligned{128, 72};

/// Shrinks what is too large for a small picture.
Settings smallSettings(const std::string& id, Shape shape, Settings settings = {})
{
    if (id == "hog_detector")
        settings.insert({{"window_width", "16"}, {"window_height", "16"}, {"threshold_thousandths", "0"}});
    return withShape(settings, shape);
}

Choices variantsOf(const std::string& id)
{
    Choices choices;
    for (const auto& setting : describeTarget({id}).settings) {
        for (const Value& value : setting.choices)
            choices[setting.name].push_back(ndtune::toString(value));
    }
    return choices;
}

class EveryKernel : public testing::TestWithParam<std::string> {};

TEST(Library, TheseTestsKnowEveryKernelThatTakesAPicture)
{
    std::vector<std::string> found;
    for (const TargetSummary& kernel : builtinKernels()) {
        EXPECT_FALSE(kernel.description.empty()) << kernel.id;
        if (std::ranges::any_of(kernel.buffers,
                                [](const auto& each) { return each.name == "src" && each.takesPicture; }))
            found.push_back(kernel.id);
    }
    EXPECT_EQ(found, ids);
}

TEST_P(EveryKernel, EachStageIsLaunchedWithTheSizeInItsRow)
{
    const Scratch scratch;
    Library library({"OPENCL_LAYERS=" LAUNCH_SPY, "LAUNCH_SPY_LOG=" + scratch.path("launches")});
    const Settings settings = smallSettings(GetParam(), aligned);
    const TargetSummary kernel = describeTarget({GetParam(), settings});

    // Each stage gets a size of its own. ACL's format has room for nothing else.
    Table table(formatNamed("acl"));
    std::vector<std::string> expected;
    std::set<std::string> names;
    for (const auto& stage : kernel.stages) {
        EXPECT_TRUE(stage.tunable) << stage.name;
        const std::uint64_t number = expected.size();
        const Size3 lws{2U << number % 3, std::min<std::uint64_t>(2U << number / 3, stage.gws[1]), 1};
        table.put({.key = tableKey(stage.configId, library.session().device()), .lws = lws});
        expected.push_back(formatText("{} {} {} {}", stage.kernel, lws[0], lws[1], lws[2]));
        names.insert(stage.kernel);
    }
    library.run(GetParam(), settings, {}, {}, &table);

    // Repeats and warm-ups aside, those are the only launches of these kernels.
    const std::string log = scratch.read("launches");
    std::vector<std::string> seen;
    for (const std::string_view line : splitLines(log)) {
        if (names.contains(std::string(line.substr(0, line.find(' ')))) && std::ranges::count(seen, line) == 0)
            seen.emplace_back(line);
    }
    EXPECT_EQ(seen, expected);
}

TEST_P(EveryKernel, EveryLegalSizeGivesTheSameOutput)
{
    Library library;
    for (const Shape shape : {aligned, Shape{134, 38}}) {
        const auto previews =
            library.session().preview({GetParam(), smallSettings(GetParam(), shape)}, {.timeoutSeconds = 300}, nullptr);
        EXPECT_EQ(previews.size(), describeTarget({GetParam()}).stages.size());
        for (const Preview& preview : previews) {
            std::vector<Configuration> all;
            for (std::size_t point = 0; point < preview.info.space->size(); ++point)
                all.push_back(preview.info.space->configuration(point));
            // The space also offers groups above the kernel's reported limit, which a driver may refuse.
            std::erase_if(all,
                          [&](const auto& each) { return volume(each.lws) > preview.info.rules.kernelGroupLimit; });
            std::set<Configuration> checked;
            for (const Measurement& each : library.session().measure(preview.info, all, 1, 300)) {
                EXPECT_EQ(each.outcome.status, Status::Ok)
                    << preview.info.key << ' ' << ndtune::toString(each.configuration) << ": " << each.outcome.detail;
                if (each.outcome.checked)
                    checked.insert(each.configuration);
            }
            EXPECT_GE(all.size(), 7U) << preview.info.key;
            EXPECT_GE(checked.size(), all.size()) << preview.info.key;
        }
    }
}

TEST_P(EveryKernel, ItsConfigIdsChangeWithTheSizeAndEachVariant)
{
    const auto configIds = [&](const Settings& settings) {
        std::set<std::string> all;
        for (const auto& stage : describeTarget({GetParam(), settings}).stages)
            EXPECT_TRUE(all.insert(stage.configId).second) << stage.configId;
        return all;
    };
    std::set<std::string> taken = configIds({});
    Choices others = variantsOf(GetParam());
    others.insert({{"width", {"1920", "640"}}, {"height", {"1080", "480"}}});
    for (const auto& [name, values] : others) {
        for (std::size_t index = 1; index < values.size(); ++index) {
            for (const std::string& id : configIds({{name, values[index]}}))
                EXPECT_TRUE(taken.insert(id).second) << id << " ignores " << name;
        }
    }
}

TEST_P(EveryKernel, OclgrindFindsNoInvalidAccessAndNoRace)
{
    if (!hasOclgrind())
        GTEST_SKIP() << "needs the package oclgrind";
    Library library(underOclgrind());
    ASSERT_EQ(library.session().device().platform, "Oclgrind");
    for (const Settings& variants : cover(variantsOf(GetParam()))) {
        int runs = 0;
        for (const Shape shape : {Shape{40, 22}, {8, 2}, {37, 19}, {34, 18}, {1, 1}, {2, 2}}) {
            const Settings settings = smallSettings(GetParam(), shape, variants);
            try {
                describeTarget({GetParam(), settings});
            } catch (const InputError&) {
                continue; // a size that this kernel does not take
            }
            library.run(GetParam(), settings, {}, {});
            EXPECT_EQ(library.takeNotes(), "") << toString(settings);
            ++runs;
        }
        EXPECT_GE(runs, 3);
    }
}

TEST(Library, OclgrindsReportsReachTheTests)
{
    if (!hasOclgrind())
        GTEST_SKIP() << "needs the package oclgrind";
    const Scratch scratch;
    scratch.write("faulty.cl", "kernel void faulty(global int* a) { a[0] = get_global_id(0); a[1] = a[8]; }");
    const std::string problem = scratch.write("faulty.toml", R"(
        buffers.a = { type = "int", count = 8 }
        stages = [{ source = "faulty.cl", kernel = "faulty", global = [2], args = ["a"] }])");
    Library library(underOclgrind());
    library.run(problem, {}, {}, {});
    const std::string notes = library.takeNotes();
    EXPECT_CONTAINS(notes, "Kernel:");
    EXPECT_CONTAINS(notes, "Invalid read");
    EXPECT_CONTAINS(notes, "data race");
}

INSTANTIATE_TEST_SUITE_P(Library, EveryKernel, testing::ValuesIn(ids), [](const auto& info) { return info.param; });

TEST(Library, ARefusedSizeSaysWhatTheKernelTakes)
{
    const auto refusal = [](const std::string& id, const Settings& settings) {
        return messageOf([&] { describeTarget({id, settings}); });
    };
    for (const std::string& id : ids) {
        EXPECT_NE(refusal(id, {{"width", "0"}}), "no error") << id;
        EXPECT_NE(refusal(id, withShape({}, {60000, 60000})), "no error") << id;
    }
    EXPECT_CONTAINS(refusal("color_planar_to_packed", {{"height", "1081"}}),
                    "nv12 needs an even width and height, not 1920x1081");
    EXPECT_CONTAINS(refusal("color_packed_to_packed", {{"width", "33"}}), "yuyv needs an even width, not 33");
    EXPECT_CONTAINS(refusal("hog_descriptor", {{"width", "15"}}), "at least 16x16");
    EXPECT_CONTAINS(refusal("hog_detector", {{"height", "100"}}), "one window of 64x128");
    EXPECT_CONTAINS(refusal("integral_image", withShape({}, {6000, 4000})), "at most 16,843,009 pixels");
    EXPECT_CONTAINS(refusal("convolution_rectangle", {{"matrix_width", "4"}}), "7, 9");
    EXPECT_CONTAINS(refusal("gaussian_pyramid", {{"levels", "1"}}), "from 2 to 16 levels");
    EXPECT_CONTAINS(refusal("canny", {{"low", "200"}}), "low <= high");
    EXPECT_CONTAINS(refusal("direct_conv2d", {{"width", "2"}, {"kernel_size", "7"}}), "at least 5, not 2x1080");
    EXPECT_CONTAINS(refusal("direct_conv2d", {{"stride", "0"}}), "stride from 1 to 8");
}

TEST(Library, TheSceneGivesEachDetectorSomethingToShow)
{
    Library library;
    for (const auto& [id, buffer] : {std::pair{"canny", "edges"},
                                     {"harris", "score"},
                                     {"fast_corners", "keypoints"},
                                     {"hog_detector", "detections"},
                                     {"gaussian_pyramid", "level_3"}}) {
        const auto outputs = library.run(id, withShape({}, {640, 360}), {}, {buffer});
        const auto picture = toPicture(outputs.pass.buffers.at(0));
        ASSERT_TRUE(picture) << id;
        std::set<std::string_view> colors;
        for (std::size_t at = 0; at < picture->rgba.size(); at += 4)
            colors.insert(std::string_view(picture->rgba).substr(at, 4));
        EXPECT_GE(colors.size(), 2U) << id;
    }
}

} // namespace
} // namespace ndtune::test
