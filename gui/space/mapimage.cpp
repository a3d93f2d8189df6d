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

    QRgb colourOf(float value) const
    {
        return m_colours[(std::clamp(std::bit_cast<std::uint32_t>(value), m_first, m_last) - m_first) >> m_shift];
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
    float smallest = 1;
    float largest = 1.01F;
    std::size_t at = 0;
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x, ++at) {
            const int held = grid.trialAt({x, y});
            const auto trial = static_cast<std::size_t>(held);
            if (held == SpaceGrid::noTrial) {
                map.glyphs[at] = grid.candidatesAt({x, y}) > 0 ? Glyph::Untried : Glyph::Illegal;
            } else if (!index.works(trial)) {
                map.glyphs[at] = glyphOf(index.trial(trial).status);
            } else if (const double against = map.isRatio ? other->workingMs(index.trial(trial).configuration) : 1;
                       against > 0) {
                values[at] = static_cast<float>(index.workingMs(trial) / (against * unit));
                smallest = std::min(smallest, values[at]);
                largest = std::max(largest, values[at]);
            } else {
                map.glyphs[at] = Glyph::Untried;
            }
        }
    }

    const float top = std::log(std::min(std::max(largest, 1 / smallest), static_cast<float>(limit)));
    const float bottom = map.isRatio ? -top : 0;
    map.low = std::exp(bottom);
    map.high = std::exp(top);
    const ColourTable scale(map.isRatio ? ratioColours() : timeColours(), bottom, top);
    QRgb grounds[static_cast<int>(Glyph::Refused) + 1];
    for (int glyph = 0; glyph <= static_cast<int>(Glyph::Refused); ++glyph)
        grounds[glyph] = glyphGround(static_cast<Glyph>(glyph), palette).rgb();
    at = 0;
    for (int y = 0; y < grid.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(map.colours.scanLine(y));
        for (int x = 0; x < grid.width(); ++x, ++at) {
            if (const auto glyph = map.glyphs[at]) {
                line[x] = grounds[static_cast<int>(*glyph)];
                map.glyphsInUse |= 1U << static_cast<int>(*glyph);
            } else {
                line[x] = scale.colourOf(values[at]);
            }
        }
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
