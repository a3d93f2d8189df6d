#include "engine/session/target.h"
#include "tests/kernels/library.h"

namespace ndtune::test {
namespace {

struct Layer {
    Shape shape;
    int channels = 0;
    int filters = 0;
    int size = 0;
    int stride = 0;
    int padding = 0;
    bool nhwc = false;

    int outputs(int inputs) const { return (inputs + 2 * padding - size) / stride + 1; }

    int place(Shape plane, int depth, int x, int y, int z) const
    {
        return nhwc ? (y * plane.width + x) * depth + z : (z * plane.height + y) * plane.width + x;
    }

    int weightPlace(int filter, int channel, int tap) const
    {
        return nhwc ? (tap * channels + channel) * filters + filter : (filter * channels + channel) * size * size + tap;
    }

    Settings settings() const
    {
        return withShape({{"layout", nhwc ? "nhwc" : "nchw"},
                          {"channels", std::to_string(channels)},
                          {"filters", std::to_string(filters)},
                          {"kernel_size", std::to_string(size)},
                          {"stride", std::to_string(stride)},
                          {"padding", std::to_string(padding)}},
                         shape);
    }
};

std::vector<double> convolveOnHost(const Layer& layer, const std::vector<double>& src,
                                   const std::vector<double>& weights, const std::vector<double>& bias)
{
    const Shape out{layer.outputs(layer.shape.width), layer.outputs(layer.shape.height)};
    const int pixels = out.width * out.height;
    std::vector<double> dst(static_cast<std::size_t>(pixels) * layer.filters);
    for (int at = 0; at < pixels * layer.filters; ++at) {
        const int x = at % out.width;
        const int y = at % pixels / out.width;
        const int filter = at / pixels;
        double sum = bias[filter];
        for (int tap = 0; tap < layer.size * layer.size; ++tap) {
            const int column = x * layer.stride + tap % layer.size - layer.padding;
            const int row = y * layer.stride + tap / layer.size - layer.padding;
            if (column < 0 || column >= layer.shape.width || row < 0 || row >= layer.shape.height)
                continue;
            for (int channel = 0; channel < layer.channels; ++channel) {
                sum += src[layer.place(layer.shape, layer.channels, column, row, channel)] *
                       weights[layer.weightPlace(filter, channel, tap)];
            }
        }
        dst[layer.place(out, layer.filters, x, y, filter)] = sum;
    }
    return dst;
}

TEST(DirectConv2d, EqualsTheHost)
{
    // Small whole numbers add up exactly in any order.
    const std::vector<Layer> layers{{{32, 9}, 3, 8, 3, 1, 1}, {{1, 1}, 1, 1, 3, 1, 1},  {{37, 11}, 5, 7, 3, 1, 0},
                                    {{1, 29}, 2, 5, 3, 1, 2}, {{31, 5}, 6, 3, 5, 2, 2}, {{23, 17}, 16, 12, 1, 3, 0}};
    Library library;
    for (Layer layer : layers) {
        for (const bool nhwc : {false, true}) {
            layer.nhwc = nhwc;
            SCOPED_TRACE(toString(layer.settings()));
            const auto src = randomNumbers(1UL * layer.shape.width * layer.shape.height * layer.channels, -9, 9, 1);
            const auto weights =
                randomNumbers(1UL * layer.filters * layer.channels * layer.size * layer.size, -9, 9, 2);
            const auto bias = randomNumbers(layer.filters, -99, 99, 3);
            const auto outputs = library.run(
                "direct_conv2d", layer.settings(),
                {{"src", bytesOf<float>(src)}, {"weights", bytesOf<float>(weights)}, {"bias", bytesOf<float>(bias)}},
                {"dst"});
            EXPECT_TRUE(matches(outputs["dst"], convolveOnHost(layer, src, weights, bias)));
        }
    }
}

TEST(DirectConv2d, APictureFillsTheSameChannelsInBothLayouts)
{
    Library library;
    for (const int channels : {1, 2, 3, 7}) {
        const Layer planar{{16, 9}, channels, 8, 3, 1, 1, false};
        const Layer interleaved{planar.shape, channels, 8, 3, 1, 1, true};
        const auto planes = library.run("direct_conv2d", planar.settings(), {}, {"src"}).buffers.at("src");
        std::vector<double> expected(planes.size());
        for (int at = 0; at < 16 * 9 * channels; ++at)
            expected[interleaved.place(planar.shape, channels, at % 16, at / 16 % 9, at / (16 * 9))] = planes[at];
        EXPECT_GT(planes.back(), 0);
        EXPECT_TRUE(matches(library.run("direct_conv2d", interleaved.settings(), {}, {"src"})["src"], expected));
    }
}

TEST(DirectConv2d, ItsConfigIdHoldsBothShapes)
{
    const Layer layer{{56, 40}, 64, 96, 5, 2, 1, true};
    EXPECT_EQ(describeTarget({"direct_conv2d", layer.settings()}).stages.at(0).configId,
              "direct_conv2d_nhwc_f32_k5_s2_p1_64_56_40_96_27_19");
}

} // namespace
} // namespace ndtune::test
