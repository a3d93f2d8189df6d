#include "tests/kernels/library.h"
#include "tests/kernels/opencvreference.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ndtune::test {
namespace {

const std::vector<std::string> borders{"replicate", "reflect", "zero"};

void checkGradients(const std::string& id, int size)
{
    Library library;
    for (const Settings& settings : cover({{"output", {"both", "x", "y"}}, {"border", borders}})) {
        const std::string& output = settings.at("output");
        const auto names = output == "both" ? std::vector<std::string>{"gx", "gy"} : std::vector{"g" + output};
        for (const Shape shape : testShapes()) {
            SCOPED_TRACE(toString(withShape(settings, shape)));
            const Plane src = testPicture(shape);
            const auto outputs = library.runOn(id, settings, src, names);
            for (const std::string& name : names)
                EXPECT_TRUE(
                    matches(outputs[name], opencv::sobel(src, size, name == "gx", settings.at("border")).values));
        }
    }
}

TEST(Gradients, Sobel3x3EqualsOpenCv)
{
    checkGradients("sobel3x3", 3);
}

TEST(Gradients, Sobel5x5EqualsOpenCv)
{
    checkGradients("sobel5x5", 5);
}

TEST(Gradients, Sobel7x7EqualsOpenCv)
{
    checkGradients("sobel7x7", 7);
}

TEST(Gradients, DerivativeEqualsOpenCv)
{
    checkGradients("derivative", 1);
}

TEST(MagnitudePhase, IsOpenCvsRounded)
{
    Library library;
    for (const Settings& settings : cover({{"norm", {"l2", "l1"}}, {"angle", {"signed", "unsigned"}}})) {
        const bool isSigned = settings.at("angle") == "signed";
        const double period = isSigned ? 256 : 180;
        for (const Shape shape : testShapes()) {
            SCOPED_TRACE(toString(withShape(settings, shape)));
            const Plane src = testPicture(shape);
            const Plane gx = opencv::sobel(src, 3, true, "replicate");
            const Plane gy = opencv::sobel(src, 3, false, "replicate");
            auto [lengths, phase] = opencv::polar(gx, gy);
            const auto outputs = library.runOn("magnitude_phase", settings, src, {"magnitude", "phase"});
            for (std::size_t at = 0; at < src.values.size(); ++at) {
                if (settings.at("norm") == "l1")
                    lengths.values[at] = std::abs(gx.values[at]) + std::abs(gy.values[at]);
                // Angles a whole period apart are the same, so the nearest one is expected.
                const double actual = outputs["phase"].at(at);
                phase.values[at] =
                    actual + std::remainder(phase.values[at] * (isSigned ? 256 / 360.0 : 1) - actual, period);
            }
            EXPECT_TRUE(matches(outputs["magnitude"], lengths.values, 0.501));
            EXPECT_TRUE(matches(outputs["phase"], phase.values, 0.52));
            EXPECT_LT(std::ranges::max(outputs["phase"]), period);
        }
    }
}

TEST(Transpose, EqualsOpenCv)
{
    Library library;
    for (const Shape shape : testShapes()) {
        SCOPED_TRACE(toString(withShape({}, shape)));
        Plane src(shape);
        std::iota(src.values.begin(), src.values.end(), 1);
        const auto outputs =
            library.run("transpose", withShape({}, shape), {{"src", bytesOf<float>(src.values)}}, {"dst"});
        EXPECT_TRUE(matches(outputs["dst"], opencv::transpose(src).values));
    }
}

TEST(Blur, EqualsOpenCv)
{
    Library library;
    for (const Settings& variants : cover({{"border", borders}})) {
        for (const Shape shape : testShapes()) {
            const Settings settings = withShape(variants, shape);
            SCOPED_TRACE(toString(settings));
            const Plane src = testPicture(shape);
            // The weights are sixteenths, so whole numbers blur without rounding.
            const auto outputs = library.run("blur", settings, {{"src", bytesOf<float>(src.values)}}, {"dst"});
            EXPECT_TRUE(matches(outputs["dst"], opencv::gaussian5x5(src, settings.at("border")).values));
        }
    }
}

TEST(ConvolutionRectangle, IsOpenCvsScaledAndRounded)
{
    Library library;
    const Choices choices{{"matrix_width", {"5", "1", "3", "7", "9"}},
                          {"matrix_height", {"3", "7", "9", "1", "5"}},
                          {"output", {"uchar", "short"}},
                          {"border", borders}};
    for (const Settings& variants : cover(choices)) {
        Plane matrix({std::stoi(variants.at("matrix_width")), std::stoi(variants.at("matrix_height"))});
        matrix.values = randomNumbers(matrix.values.size(), -150, 300, 1);
        const double total = std::accumulate(matrix.values.begin(), matrix.values.end(), 0.0);
        const bool toBytes = variants.at("output") == "uchar";
        // The sum of the matrix, a scale that saturates, and a negative one take turns.
        const std::array scales{0, 1, -37};
        std::size_t turn = 0;
        for (const Shape shape : testShapes()) {
            const int scale = scales.at(turn++ % scales.size());
            Settings settings = withShape(variants, shape);
            settings["scale"] = std::to_string(scale);
            SCOPED_TRACE(toString(settings));
            const Plane src = testPicture(shape);
            Plane expected = opencv::correlate(src, matrix, settings.at("border"));
            for (double& value : expected.values)
                value =
                    std::clamp(value / (scale != 0 ? scale : total), toBytes ? 0 : -32768.0, toBytes ? 255 : 32767.0);
            const auto outputs = library.run(
                "convolution_rectangle", settings,
                {{"src", bytesOf<unsigned char>(src.values)}, {"matrix", bytesOf<float>(matrix.values)}}, {"dst"});
            EXPECT_TRUE(matches(outputs["dst"], expected.values, 0.51));
        }
    }
}

TEST(GaussianPyramid, EveryLevelEqualsOpenCv)
{
    Library library;
    const std::vector<std::string> levels{"level_1", "level_2", "level_3", "level_4"};
    for (const Settings& settings : cover({{"border", borders}, {"levels", {"5"}}})) {
        for (const Shape shape : testShapes()) {
            SCOPED_TRACE(toString(withShape(settings, shape)));
            Plane expected = testPicture(shape);
            const auto outputs = library.runOn("gaussian_pyramid", settings, expected, levels);
            for (const std::string& level : levels) {
                expected = opencv::pyramidDown(expected, settings.at("border"));
                EXPECT_TRUE(matches(outputs[level], expected.values)) << level;
            }
        }
    }
}

TEST(IntegralImage, EqualsOpenCv)
{
    Library library;
    auto shapes = testShapes();
    shapes.push_back({269, 541}); // each scan takes several batches
    for (const Shape shape : shapes) {
        SCOPED_TRACE(toString(withShape({}, shape)));
        const Plane src = testPicture(shape);
        EXPECT_TRUE(matches(library.runOn("integral_image", {}, src, {"dst"})["dst"], opencv::integral(src).values));
    }
}

} // namespace
} // namespace ndtune::test
