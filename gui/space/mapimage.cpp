#include "gui/space/mapimage.h"

#include <bit>
#include <cmath>

namespace ndtune {
namespace {

/// A logarithmic scale without a logarithm for each cell: positive floats are ordered as their bits are.
class ColourTable {
public:
    /// The ends are logarithms.
    ColourTable(const std::vector<QRgb>& colours, float bottom, float top)
        : m_first(std::bit_cast<std::uint32_t>(std::exp(bottom))), m_last(std::bit_cast<std::uint32_t>(std::exp(top)))
    {
        while ((m_last - m_first) >> m_shift > 2000)
            ++m_shift;
        for (std::uint32_t bits = m_first; bits <= m_last; bits += 1U << m_shift) {
            const float part = (std::log(std::bit_cast<float>(bits)) - bottom) / (top - bottom);
            m_colours.push_back(colours[static_cast<std::size_t>(std::clamp(part, 0.0F, 1.0F) * 255.9F)]);
        }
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

} // namespace

MapImage paintMap(const SpaceGrid& grid, const RunIndex& index, const RunIndex* other, Colouring colouring,
                  double limit, const QPalette& palette)
{
    MapImage map{.colours = QImage(grid.width(), grid.height(), QImage::Format_RGB32),
                 .isRatio = other && colouring != Colouring::Time};
    const auto fastestMs = [](const RunIndex& run) {
        const auto fastest = run.fastest();
        return fastest ? run.workingMs(*fastest) : 1;
    };
    const double unit = !map.isRatio                    ? fastestMs(index)
                        : colouring == Colouring::Ratio ? 1
                                                        : fastestMs(index) / fastestMs(*other);
    map.scaleLabel = !map.isRatio                    ? "time ÷ fastest"
                     : colouring == Colouring::Ratio ? "this run ÷ other run"
                                                     : "relative, this ÷ other";

    std::vector<float> values(static_cast<std::size_t>(grid.width() * grid.height()));
    map.glyphs.resize(values.size());
    // In locals, which the stores into the map cannot change, so that they stay in registers.
    const int width = grid.width();
    const bool isRatio = map.isRatio;
    const double perUnit = 1 / unit;
    float smallest = 1;
    float largest = 1.01F;
    unsigned glyphsInUse = 0;
    float* value = values.data();
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < width; ++x, ++value) {
            const int held = grid.trialAt({x, y});
            const auto trial = static_cast<std::size_t>(held);
            double ms = held == SpaceGrid::noTrial ? 0 : index.workingMs(trial);
            if (isRatio && ms > 0) {
                const double against = other->workingMs(index.trial(trial).configuration);
                ms = against > 0 ? ms / against : 0;
            }
            if (ms > 0) [[likely]] {
                const auto factor = static_cast<float>(ms * perUnit);
                *value = factor;
                smallest = std::min(smallest, factor);
                largest = std::max(largest, factor);
                continue;
            }
            const Glyph glyph = held != SpaceGrid::noTrial && !index.works(trial) ? glyphOf(index.trial(trial).status)
                                : held != SpaceGrid::noTrial || grid.candidatesAt({x, y}) > 0 ? Glyph::Untried
                                                                                              : Glyph::Illegal;
            map.glyphs[static_cast<std::size_t>(value - values.data())] = glyph;
            glyphsInUse |= 1U << static_cast<int>(glyph);
        }
    }
    map.glyphsInUse = glyphsInUse;

    const float top = std::log(std::min(std::max(largest, 1 / smallest), static_cast<float>(limit)));
    const float bottom = map.isRatio ? -top : 0;
    map.low = std::exp(bottom);
    map.high = std::exp(top);
    const ColourTable scale(map.isRatio ? ratioColours() : timeColours(), bottom, top);
    QRgb grounds[static_cast<int>(Glyph::Refused) + 1];
    for (int glyph = 0; glyph <= static_cast<int>(Glyph::Refused); ++glyph)
        grounds[glyph] = glyphGround(static_cast<Glyph>(glyph), palette).rgb();
    // Lines of 32-bit pixels have no padding.
    auto* pixels = reinterpret_cast<QRgb*>(map.colours.bits());
    scale.colour(values, pixels);
    for (std::size_t at = 0; glyphsInUse != 0 && at < values.size(); ++at) {
        if (const auto glyph = map.glyphs[at])
            pixels[at] = grounds[static_cast<int>(*glyph)];
    }

    const auto mark = [&](std::optional<GridCell> cell, Glyph glyph) {
        if (!cell)
            return;
        map.markers.emplace_back(*cell, glyph);
        map.glyphsInUse |= 1U << static_cast<int>(glyph);
    };
    const auto winner = index.winner();
    const auto winnerCell = winner ? grid.cellOfTrial(index, *winner) : std::nullopt;
    for (const std::size_t tie : index.ties().first(std::min<std::size_t>(index.ties().size(), 200)))
        mark(grid.cellOfTrial(index, tie), Glyph::Tie);
    mark(grid.cellOf(index, index.baseline()), Glyph::Baseline);
    mark(winnerCell, Glyph::Winner);
    return map;
}

} // namespace ndtune
