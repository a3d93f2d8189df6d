#include "engine/data/scene.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace ndtune {

namespace {

using Colour = std::array<std::int64_t, 3>;

// The scene is drawn in units of a thousandth of its shorter side, upwards from the horizon.
constexpr std::int64_t plotWidth = 220;
constexpr std::int64_t horizon = 280;

Colour ground(std::int64_t fromMiddle, std::int64_t depth)
{
    const std::int64_t distance = depth + 60;
    const std::int64_t column = (fromMiddle + distance * 1000) * 3 / distance;
    const bool light = (column + 1400 / distance) % 2 == 0;
    return light ? Colour{205, 195, 170} : Colour{95, 105, 90};
}

/// False where the point misses the plot's house.
bool house(std::int64_t across, std::int64_t up, Colour& colour)
{
    const std::uint64_t style = scramble(static_cast<std::uint64_t>(across / plotWidth));
    const auto pick = [&](unsigned field, std::uint64_t choices) {
        return static_cast<std::int64_t>((style >> field * 8) % choices);
    };
    const std::int64_t x = across % plotWidth - plotWidth / 2;
    const std::int64_t halfWidth = 75 + pick(0, 25);
    const std::int64_t wall = 140 + 70 * pick(1, 4);
    if (up >= wall) {
        if (up - wall >= (halfWidth + 10 - std::abs(x)) * (1 + pick(2, 3)) / 2)
            return false;
        colour = (up - wall) % 12 < 2 ? Colour{90, 35, 30} : Colour{160, 65, 45};
        return true;
    }
    if (std::abs(x) >= halfWidth)
        return false;
    const bool window = std::abs(x) < 65 && (x + 65) % 50 < 30 && up % 70 > 22 && up % 70 < 60;
    colour = window ? Colour{25, 35, 60} : Colour{150 + pick(3, 100), 130 + pick(4, 100), 100 + pick(5, 110)};
    return true;
}

Colour sky(std::int64_t across, std::int64_t up)
{
    const std::int64_t dx = across - 330;
    const std::int64_t dy = up - 580;
    if (dx * dx + dy * dy < 75 * 75)
        return {255, 240, 170};
    const std::int64_t height = std::min<std::int64_t>(up, 900);
    return {185 - height / 6, 210 - height / 8, 240 - height / 25};
}

} // namespace

Picture generateScene(std::uint64_t width, std::uint64_t height)
{
    Picture picture{width, height, std::string(width * height * 4, '\xff')};
    const auto toUnits = [side = std::min(width, height)](std::uint64_t pixels) {
        return static_cast<std::int64_t>(pixels * 1000 / side);
    };
    const std::int64_t middle = toUnits(width / 2);
    for (std::uint64_t y = 0; y < height; ++y) {
        const std::int64_t up = toUnits(height - 1 - y) - horizon;
        for (std::uint64_t x = 0; x < width; ++x) {
            const std::int64_t across = toUnits(x);
            Colour colour{};
            if (up < 0)
                colour = ground(across - middle, -up);
            else if (!house(across, up, colour))
                colour = sky(across, up);
            const std::uint64_t pixel = y * width + x;
            const auto grain = static_cast<std::int64_t>(scramble(pixel) % 8) - 4;
            for (std::size_t channel = 0; channel < 3; ++channel)
                picture.rgba[pixel * 4 + channel] =
                    static_cast<char>(std::clamp<std::int64_t>(colour[channel] + grain, 0, 255));
        }
    }
    return picture;
}

} // namespace ndtune
