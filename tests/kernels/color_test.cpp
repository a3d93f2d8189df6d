#include "tests/kernels/library.h"
#include "tests/kernels/opencvreference.h"

#include <algorithm>
#include <array>

namespace ndtune::test {
namespace {

using Color = std::array<double, 3>;

/// Where a format keeps each pixel's channels.
struct Format {
    std::string name;
    Shape shape;

    bool isRgb() const { return name.starts_with("rgb"); }
    bool is422() const { return name == "yuyv" || name == "uyvy"; }
    bool is420() const { return name.starts_with("nv") || name == "iyuv"; }
    bool fits() const { return (shape.width % 2 == 0 || !(is422() || is420())) && (shape.height % 2 == 0 || !is420()); }

    int bytes() const { return shape.width * shape.height * (name == "rgbx" ? 8 : is422() ? 4 : is420() ? 3 : 6) / 2; }

    std::array<int, 3> places(int x, int y) const
    {
        const int pixel = y * shape.width + x;
        const int plane = shape.width * shape.height;
        const int quad = y / 2 * (shape.width / 2) + x / 2;
        const int pair = pixel / 2 * 4;
        const std::map<std::string, std::array<int, 3>> all{{"rgb", {3 * pixel, 3 * pixel + 1, 3 * pixel + 2}},
                                                            {"rgbx", {4 * pixel, 4 * pixel + 1, 4 * pixel + 2}},
                                                            {"yuyv", {2 * pixel, pair + 1, pair + 3}},
                                                            {"uyvy", {2 * pixel + 1, pair, pair + 2}},
                                                            {"nv12", {pixel, plane + 2 * quad, plane + 2 * quad + 1}},
                                                            {"nv21", {pixel, plane + 2 * quad + 1, plane + 2 * quad}},
                                                            {"iyuv", {pixel, plane + quad, plane * 5 / 4 + quad}},
                                                            {"yuv444", {pixel, plane + pixel, 2 * plane + pixel}}};
        return all.at(name);
    }
};

// BT.601 from its definition: luma weights of 0.299 and 0.114, with 219 steps of luma and 224 of chroma.
Color yuvOf(const Color& rgb)
{
    const double luma = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    return {16 + luma * 219 / 255, 128 + (rgb[2] - luma) / 1.772 * 224 / 255,
            128 + (rgb[0] - luma) / 1.402 * 224 / 255};
}

Color rgbOf(const Color& yuv)
{
    const double luma = std::max(yuv[0] - 16, 0.0) * 255 / 219;
    const double red = luma + (yuv[2] - 128) * 1.402 * 255 / 224;
    const double blue = luma + (yuv[1] - 128) * 1.772 * 255 / 224;
    const double green = (luma - 0.299 * red - 0.114 * blue) / 0.587;
    return {std::clamp(red, 0.0, 255.0), std::clamp(green, 0.0, 255.0), std::clamp(blue, 0.0, 255.0)};
}

/// Unrounded. A value that several pixels share is their mean.
std::vector<double> convertOnHost(const std::vector<double>& src, const Format& from, const Format& to)
{
    std::vector<double> sums(to.bytes());
    std::vector<int> counts(to.bytes());
    for (int y = 0; y < to.shape.height; ++y) {
        for (int x = 0; x < to.shape.width; ++x) {
            const auto source = from.places(x, y);
            Color color{src[source[0]], src[source[1]], src[source[2]]};
            if (from.isRgb() != to.isRgb())
                color = to.isRgb() ? rgbOf(color) : yuvOf(color);
            const auto target = to.places(x, y);
            for (std::size_t channel = 0; channel < 3; ++channel) {
                sums[target.at(channel)] += color.at(channel);
                ++counts[target.at(channel)];
            }
        }
    }
    for (std::size_t at = 0; at < sums.size(); ++at)
        sums[at] = counts[at] != 0 ? sums[at] / counts[at] : 255;
    return sums;
}

/// OpenCV keeps one pixel's chroma where we take the mean, so the two agree on pictures made of 2x2 squares.
std::vector<double> inSquares(std::vector<double> bytes, const Format& format)
{
    for (int y = 0; y < format.shape.height; ++y) {
        for (int x = 0; x < format.shape.width; ++x)
            std::copy_n(&bytes[format.places(x & ~1, y & ~1)[0]], 3, &bytes[format.places(x, y)[0]]);
    }
    return bytes;
}

/// Returns how many runs OpenCV could check too.
int checkConversions(const std::string& id, const std::vector<std::string>& sources,
                     const std::vector<std::string>& targets)
{
    Library library;
    int checkedByOpenCv = 0;
    for (const Settings& variants : cover({{"from", sources}, {"to", targets}})) {
        for (const Shape shape :
             {Shape{72, 22}, {4, 1}, {1, 1}, {2, 2}, {67, 13}, {1, 31}, {74, 2}, {6, 46}, {10, 3}}) {
            const Format from{variants.at("from"), shape};
            const Format to{variants.at("to"), shape};
            if (!from.fits() || !to.fits())
                continue;
            const Settings settings = withShape(variants, shape);
            SCOPED_TRACE(toString(settings));
            const auto convert = [&](const std::vector<double>& bytes) {
                return library.run(id, settings, {{"src", bytesOf<unsigned char>(bytes)}}, {"dst"}).buffers.at("dst");
            };

            auto src = randomNumbers(from.bytes(), 0, 255, 3);
            // Shared chroma that comes from RGB is rounded twice: for each pixel, and for their mean.
            const bool sharedFromRgb = from.isRgb() && (to.is420() || to.is422());
            EXPECT_TRUE(matches(convert(src), convertOnHost(src, from, to), sharedFromRgb ? 1.01 : 0.51));

            if (sharedFromRgb)
                src = inSquares(src, from);
            if (const auto expected = opencv::convertColor(src, shape, from.name, to.name)) {
                EXPECT_TRUE(matches(convert(src), *expected, 1));
                ++checkedByOpenCv;
            }
        }
    }
    return checkedByOpenCv;
}

TEST(Color, PackedToPacked)
{
    EXPECT_GT(
        checkConversions("color_packed_to_packed", {"yuyv", "uyvy", "rgb", "rgbx"}, {"rgbx", "rgb", "uyvy", "yuyv"}),
        0);
}

TEST(Color, PlanarToPacked)
{
    EXPECT_GT(
        checkConversions("color_planar_to_packed", {"nv12", "nv21", "yuv444", "iyuv"}, {"rgbx", "yuyv", "rgb", "uyvy"}),
        0);
}

TEST(Color, PackedToPlanar)
{
    EXPECT_GT(
        checkConversions("color_packed_to_planar", {"rgbx", "rgb", "yuyv", "uyvy"}, {"iyuv", "yuv444", "nv12", "nv21"}),
        0);
}

TEST(Color, PlanarToPlanar)
{
    checkConversions("color_planar_to_planar", {"nv12", "iyuv", "yuv444", "nv21"}, {"iyuv", "nv21", "nv12", "yuv444"});
}

} // namespace
} // namespace ndtune::test
