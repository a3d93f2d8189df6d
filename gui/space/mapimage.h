#pragma once

#include "engine/qt/spacegrid.h"
#include "gui/space/glyphs.h"

#include <QImage>

namespace ndtune {

enum class Colouring { Time, Ratio, RelativeRatio };

/// The heat map's cells as they are painted: one pixel and perhaps a glyph for each.
struct MapImage {
    QImage colours; ///< its first line is the grid's first row
    std::vector<std::optional<Glyph>> glyphs;
    std::vector<std::pair<GridCell, Glyph>> markers; ///< drawn at any zoom, the last on top
    unsigned glyphsInUse = 0;                        ///< a bit for each
    bool isRatio = false;
    double low = 1; ///< the ends of the logarithmic colour scale
    double high = 2;
    QString scaleLabel;
};

/// `limit` is where the colours saturate, as a factor. Ratios need `other`.
MapImage paintMap(const SpaceGrid& grid, const RunIndex& index, const RunIndex* other, Colouring colouring,
                  double limit, const QPalette& palette);

} // namespace ndtune
