#include "gui/space/mapimage.h"

#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QColor>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

namespace ndtune {

namespace {

/// A logarithmic scale without a logarithm for each cell: positive floats are ordered as their bits are.
class ColourTable {
public:
    explicit ColourTable(const ColourScale& scale)
        : m_first(std::bit_cast<std::uint32_t>(static_cast<float>(std::max(scale.low, scale.high / 256)))),
          m_last(std::bit_cast<std::uint32_t>(static_cast<float>(scale.high)))
    {
        if (scale.kind != ColourScale::Kind::Figure)
            m_first = std::bit_cast<std::uint32_t>(static_cast<float>(scale.low));
        while ((m_last - m_first) >> m_shift > 2000)
            ++m_shift;
        for (std::uint32_t bits = m_first; bits <= m_last; bits += 1U << m_shift)
            m_colours.push_back(
                scale.colours()[static_cast<std::size_t>(scale.placeOf(std::bit_cast<float>(bits)) * 255.9)]);
    }

    void colour(const std::vector<float>& values, QRgb* pixels) const
    {
        const std::uint32_t first = m_first;
        const std::uint32_t last = m_last;
        const int shift = m_shift;
        const QRgb* colours = m_colours.data();
        for (const float value : values)
            *pixels++ = colours[(std::clamp(std::bit_cast<std::uint32_t>(value), first, last) - first) >> shift];
    }

private:
    std::uint32_t m_first;
    std::uint32_t m_last;
    int m_shift = 0;
    std::vector<QRgb> m_colours;
};

/// `measured(cell, trial)` gives a cell's value, and else `predicted(cell)` does; 0 stands for none.
template <typename Measured, typename Predicted>
MapImage fillMap(const SpaceGrid& grid, const RunIndex& index, Measured measured, Predicted predicted)
{
    MapImage map{.colours = QImage(grid.width(), grid.height(), QImage::Format_RGB32)};
    map.values.resize(static_cast<std::size_t>(grid.width()) * static_cast<std::size_t>(grid.height()));
    map.glyphs.resize(map.values.size());
    // In locals, which the stores into the map cannot change, so that they stay in registers.
    const int width = grid.width();
    float smallest = HUGE_VALF;
    float largest = 0;
    unsigned glyphsInUse = 0;
    float* value = map.values.data();
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < width; ++x, ++value) {
            const int held = grid.trialAt({x, y});
            *value = static_cast<float>(measured(GridCell{x, y}, held));
            if (*value > 0) [[likely]] {
                smallest = std::min(smallest, *value);
                largest = std::max(largest, *value);
                continue;
            }
            Glyph glyph = Glyph::Illegal;
            if (const auto trial = static_cast<std::size_t>(held); held != SpaceGrid::noTrial) {
                glyph = index.works(trial) ? Glyph::Untried : glyphOf(index.trial(trial).status);
            } else if (grid.candidatesAt({x, y}) > 0) {
                *value = static_cast<float>(predicted(GridCell{x, y}));
                glyph = *value > 0 ? Glyph::Predicted : Glyph::Untried;
            }
            map.glyphs[static_cast<std::size_t>(value - map.values.data())] = glyph;
            glyphsInUse |= 1U << static_cast<int>(glyph);
        }
    }
    map.glyphsInUse = glyphsInUse;
    map.scale.low = largest > 0 ? smallest : 1;
    map.scale.high = largest > 0 ? largest : 1;

    const auto mark = [&](std::optional<GridCell> cell, Glyph glyph) {
        if (!cell)
            return;
        map.markers.emplace_back(*cell, glyph);
        map.glyphsInUse |= 1U << static_cast<int>(glyph);
    };
    for (const std::size_t tie : index.ties().first(std::min<std::size_t>(index.ties().size(), 200)))
        mark(grid.cellOfTrial(index, tie), Glyph::Tie);
    mark(grid.cellOf(index, index.baseline()), Glyph::Baseline);
    if (const auto winner = index.winner())
        mark(grid.cellOfTrial(index, *winner), Glyph::Winner);
    return map;
}

double valueOfPoint(std::span<const float> values, std::optional<std::size_t> point, double otherwise)
{
    return point && *point < values.size() ? values[*point] : otherwise;
}

void colourMap(MapImage& map, const QPalette& palette)
{
    if (map.values.empty())
        return;
    std::array<QRgb, glyphCount> grounds{};
    for (std::size_t glyph = 0; glyph < glyphCount; ++glyph)
        grounds[glyph] = glyphGround(static_cast<Glyph>(glyph), palette).rgb();
    // Lines of 32-bit pixels have no padding.
    auto* pixels = reinterpret_cast<QRgb*>(map.colours.bits());
    ColourTable(map.scale).colour(map.values, pixels);
    const QColor base = palette.color(QPalette::Base);
    for (std::size_t at = 0; at < map.values.size(); ++at) {
        if (const auto glyph = map.glyphs[at])
            pixels[at] = *glyph == Glyph::Predicted ? blend(pixels[at], base, predictedFading).rgb()
                                                    : grounds[static_cast<std::size_t>(*glyph)];
    }
}

} // namespace

const std::vector<QRgb>& ColourScale::colours() const
{
    return kind == Kind::Time ? timeColours() : kind == Kind::Ratio ? ratioColours() : figureColours();
}

double ColourScale::placeOf(double value) const
{
    const double place =
        kind == Kind::Figure ? (value - low) / (high - low) : std::log(value / low) / std::log(high / low);
    return std::clamp(place, 0.0, 1.0);
}

MapImage timeMap(const SpaceGrid& grid, const RunIndex& index, double unitMs, std::span<const float> predictedMs)
{
    const double perUnit = 1 / unitMs;
    MapImage map = fillMap(
        grid, index,
        [&](GridCell, int trial) {
            return trial == SpaceGrid::noTrial ? 0 : index.workingMs(static_cast<std::size_t>(trial)) * perUnit;
        },
        [&](GridCell cell) {
            return predictedMs.empty() ? 0 : valueOfPoint(predictedMs, grid.pointAt(index, cell), 0) * perUnit;
        });
    map.scale.label = "time ÷ fastest";
    map.unitMs = unitMs;
    return map;
}

MapImage ratioMap(const SpaceGrid& grid, const RunIndex& index, const RunIndex& other, bool relative)
{
    const double unit = relative ? index.fastestMs() / other.fastestMs() : 1;
    const auto ratio = [&](GridCell, int held) {
        const auto trial = static_cast<std::size_t>(held);
        const double against = held == SpaceGrid::noTrial ? 0 : other.workingMs(index.trial(trial).configuration);
        return against > 0 ? index.workingMs(trial) / against / unit : 0;
    };
    MapImage map = fillMap(grid, index, ratio, [](GridCell) { return 0.0; });
    map.scale.kind = ColourScale::Kind::Ratio;
    map.scale.label = relative ? "this run ÷ other run, each against its fastest" : "this run ÷ other run";
    return map;
}

MapImage figureMap(const SpaceGrid& grid, const RunIndex& index, std::span<const float> figures, const QString& label)
{
    const auto figure = [&](GridCell cell, int) {
        // A figure of 0 is a value too.
        const double value = valueOfPoint(figures, grid.pointAt(index, cell), -1);
        return value < 0 ? 0 : std::max(value, 1e-9);
    };
    MapImage map = fillMap(grid, index, figure, [](GridCell) { return 0.0; });
    map.scale.kind = ColourScale::Kind::Figure;
    map.scale.label = label;
    return map;
}

void colourMaps(std::span<MapImage> maps, double limit, const QPalette& palette)
{
    using enum ColourScale::Kind;
    std::map<ColourScale::Kind, double> reach;
    double leastMs = HUGE_VAL;
    for (const MapImage& map : maps) {
        leastMs = map.unitMs > 0 ? std::min(leastMs, map.unitMs) : leastMs;
        double& factor = reach[map.scale.kind];
        factor = std::max({factor, 1.01, map.scale.high, map.scale.kind == Ratio ? 1 / map.scale.low : 1});
    }
    for (MapImage& map : maps) {
        map.inMicroseconds = leastMs < mostMsShownAsMicroseconds;
        ColourScale& scale = map.scale;
        if (scale.kind == Figure) {
            scale.high = std::max(scale.high, scale.low * 1.01);
        } else {
            scale.high = std::min(reach[scale.kind], limit);
            scale.low = scale.kind == Ratio ? 1 / scale.high : 1;
        }
        colourMap(map, palette);
    }
}

} // namespace ndtune
