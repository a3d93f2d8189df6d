#include "gui/space/mapimage.h"

#include <cmath>

namespace ndtune {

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

    // The logarithm of each cell's value; NaN where it has none.
    std::vector<float> values(static_cast<std::size_t>(grid.width() * grid.height()), NAN);
    map.glyphs.resize(values.size());
    float extreme = 0.01F;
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
                values[at] = std::log(static_cast<float>(index.workingMs(trial) / against / unit));
                extreme = std::max(extreme, std::abs(values[at]));
            } else {
                map.glyphs[at] = Glyph::Untried;
            }
        }
    }

    const float top = std::min(extreme, static_cast<float>(std::log(limit)));
    const float bottom = map.isRatio ? -top : 0;
    map.low = std::exp(bottom);
    map.high = std::exp(top);
    const QRgb* scale = (map.isRatio ? ratioColours() : timeColours()).data();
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
                line[x] = scale[std::clamp(static_cast<int>((values[at] - bottom) / (top - bottom) * 255), 0, 255)];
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
    for (std::size_t trial = 0; index.run().result && trial < index.size() && map.markers.size() < 500; ++trial) {
        if (index.isTie(trial))
            mark(grid.cellOfTrial(index, trial), Glyph::Tie);
    }
    mark(grid.cellOf(index, index.baseline()), Glyph::Baseline);
    mark(winnerCell, Glyph::Winner);
    return map;
}

} // namespace ndtune
