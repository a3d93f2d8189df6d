#pragma once

#include "engine/qt/spacegrid.h"
#include "gui/space/glyphs.h"

#include <QImage>
#include <QPalette>
#include <QRgb>
#include <QString>

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ndtune {

/// A logarithmic scale of colours, or for a figure a linear one.
struct ColourScale {
    enum class Kind { Time, Ratio, Figure };

    Kind kind = Kind::Time;
    double low = 1;
    double high = 1.01;
    QString label;

    bool operator==(const ColourScale&) const = default;
    const std::vector<QRgb>& colours() const;
    /// From 0 to 1.
    double placeOf(double value) const;
};

/// A map's cells as they are painted. The vectors have an entry for each cell, row after row.
struct MapImage {
    std::vector<float> values;   ///< on the scale; 0 where the cell has none
    double unitMs = 0;           ///< the time that a value of 1 stands for; 0 where the values are no times
    bool inMicroseconds = false; ///< how the times are written in the cells
    std::vector<std::optional<Glyph>> glyphs;
    std::vector<std::pair<GridCell, Glyph>> markers; ///< drawn at any zoom, the last on top
    unsigned glyphsInUse = 0;                        ///< a bit for each
    ColourScale scale;                               ///< at first, just wide enough for the measured values
    QImage colours;                                  ///< one pixel a cell, once `colourMap` has run
};

/// Times as multiples of `unitMs`. `predictedMs`, which may be empty, has a time or 0 for each point of the space.
MapImage timeMap(const SpaceGrid& grid, const RunIndex& index, double unitMs, std::span<const float> predictedMs);
/// This run's times over the other's. With `relative`, each is first divided by its own run's fastest.
MapImage ratioMap(const SpaceGrid& grid, const RunIndex& index, const RunIndex& other, bool relative);
/// `figures` has a value for each point of the space, or a negative one where there is none.
MapImage figureMap(const SpaceGrid& grid, const RunIndex& index, std::span<const float> figures, const QString& label);

/// Gives the maps of one kind one scale, which ends at the factor `limit` at most, and then their colours.
void colourMaps(std::span<MapImage> maps, double limit, const QPalette& palette);

} // namespace ndtune
