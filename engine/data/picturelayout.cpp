#include "engine/data/picturelayout.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace ndtune {

namespace {

constexpr std::array layouts{"gray", "rgb",  "rgba", "bgr",  "bgra", "planar", "interleaved",
                             "yuyv", "uyvy", "nv12", "nv21", "iyuv", "yuv444", "points"};

/// Where one channel's value for a pixel lies.
struct Channel {
    std::uint64_t start = 0;
    std::uint64_t step = 1;
    std::uint64_t pitch = 0;
    unsigned xShift = 0;
    unsigned yShift = 0;

    std::uint64_t at(std::uint64_t x, std::uint64_t y) const
    {
        return start + (y >> yShift) * pitch + (x >> xShift) * step;
    }
};

struct Arrangement {
    bool yuv = false;
    std::vector<Channel> channels; ///< one is gray; more are red, green, blue and alpha, or Y, U and V
};

Arrangement arrange(const std::string& layout, std::uint64_t w, std::uint64_t h, std::uint64_t scalars)
{
    const std::uint64_t plane = w * h;
    const std::uint64_t halfW = (w + 1) / 2;
    const std::uint64_t quarter = halfW * ((h + 1) / 2);
    if (layout == "yuyv" || layout == "uyvy") {
        const std::uint64_t luma = layout == "yuyv" ? 0 : 1;
        return {true, {{luma, 2, 4 * halfW}, {1 - luma, 4, 4 * halfW, 1}, {3 - luma, 4, 4 * halfW, 1}}};
    }
    if (layout == "nv12" || layout == "nv21") {
        const std::uint64_t u = layout == "nv12" ? 0 : 1;
        return {true, {{0, 1, w}, {plane + u, 2, 2 * halfW, 1, 1}, {plane + 1 - u, 2, 2 * halfW, 1, 1}}};
    }
    if (layout == "iyuv")
        return {true, {{0, 1, w}, {plane, 1, halfW, 1, 1}, {plane + quarter, 1, halfW, 1, 1}}};
    if (layout == "yuv444" || (layout == "planar" && scalars >= 3 * plane))
        return {layout == "yuv444", {{0, 1, w}, {plane, 1, w}, {2 * plane, 1, w}}};
    if (layout == "gray" || layout == "planar")
        return {false, {{0, 1, w}}};
    if (layout == "interleaved") {
        const std::uint64_t step = std::max<std::uint64_t>(scalars / plane, 1);
        if (step < 3)
            return {false, {{0, step, w * step}}};
        return {false, {{0, step, w * step}, {1, step, w * step}, {2, step, w * step}}};
    }
    Arrangement packed;
    for (const char colour : std::string_view("rgba").substr(0, layout.size()))
        packed.channels.push_back({layout.find(colour), layout.size(), w * layout.size()});
    return packed;
}

using Pixel = std::array<int, 4>;

Pixel toYuv(const Pixel& p)
{
    return {16 + ((66 * p[0] + 129 * p[1] + 25 * p[2] + 128) >> 8),
            128 + ((-38 * p[0] - 74 * p[1] + 112 * p[2] + 128) >> 8),
            128 + ((112 * p[0] - 94 * p[1] - 18 * p[2] + 128) >> 8), 255};
}

Pixel fromYuv(const Pixel& p)
{
    const int luma = 298 * (p[0] - 16) + 128;
    const int u = p[1] - 128;
    const int v = p[2] - 128;
    return {(luma + 409 * v) >> 8, (luma - 100 * u - 208 * v) >> 8, (luma + 516 * u) >> 8, 255};
}

} // namespace

bool isLayout(std::string_view layout)
{
    return std::ranges::count(layouts, layout) > 0;
}

std::string layoutNames()
{
    return join({layouts.begin(), layouts.end()}, ", ");
}

std::uint64_t layoutScalars(const std::string& layout, std::uint64_t width, std::uint64_t height)
{
    if (layout == "yuyv" || layout == "uyvy")
        return (width + 1) / 2 * 4 * height;
    std::uint64_t end = 0;
    for (const Channel& channel : arrange(layout, width, height, 0).channels)
        end = std::max(end, channel.at(width - 1, height - 1) + 1);
    return end;
}

std::string encodePicture(const Picture& picture, const std::string& layout, std::uint64_t scalars)
{
    const auto [yuv, channels] = arrange(layout, picture.width, picture.height, scalars);
    std::string values(scalars, '\0');
    const auto* source = reinterpret_cast<const unsigned char*>(picture.rgba.data());
    for (std::uint64_t y = 0; y < picture.height; ++y) {
        for (std::uint64_t x = 0; x < picture.width; ++x, source += 4) {
            Pixel pixel{source[0], source[1], source[2], source[3]};
            if (yuv)
                pixel = toYuv(pixel);
            else if (channels.size() == 1)
                pixel[0] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) >> 8;
            for (std::size_t channel = 0; channel < channels.size(); ++channel)
                values[channels[channel].at(x, y)] = static_cast<char>(pixel[channel]);
        }
    }
    // Further channels repeat the colours, so that a tensor of many channels is not mostly zeros.
    const std::uint64_t filled = channels.size() * picture.width * picture.height;
    for (std::uint64_t at = filled; layout == "planar" && at < scalars; ++at)
        values[at] = values[at - filled];
    for (std::uint64_t at = 0; layout == "interleaved" && at < scalars; ++at) {
        if (at % channels.front().step >= channels.size())
            values[at] = values[at - channels.size()];
    }
    return values;
}

Picture decodePicture(std::string_view values, const std::string& layout, std::uint64_t width, std::uint64_t height)
{
    const auto [yuv, channels] = arrange(layout, width, height, values.size());
    Picture picture{width, height, std::string(width * height * 4, '\xff')};
    char* target = picture.rgba.data();
    for (std::uint64_t y = 0; y < height; ++y) {
        for (std::uint64_t x = 0; x < width; ++x, target += 4) {
            // The fourth value is as often padding or data as it is opacity, so pictures are shown opaque.
            Pixel pixel{};
            for (std::size_t colour = 0; colour < 3; ++colour)
                pixel[colour] =
                    static_cast<unsigned char>(values[channels[std::min(colour, channels.size() - 1)].at(x, y)]);
            if (yuv)
                pixel = fromYuv(pixel);
            for (std::size_t colour = 0; colour < 3; ++colour)
                target[colour] = static_cast<char>(std::clamp(pixel[colour], 0, 255));
        }
    }
    return picture;
}

} // namespace ndtune
