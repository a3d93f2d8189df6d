#pragma once

#include "gui/space/mapimage.h"
#include "gui/space/mapviewport.h"

#include <QFont>
#include <QPalette>
#include <QString>

class QPainter;

namespace ndtune {

/// Draws the cells in view: their colours, their numbers where those fit, their glyphs and the markers. A map of one
/// row is drawn as bars.
void drawMapCells(QPainter& painter, const MapImage& image, const MapViewport& viewport, const QPalette& palette);

/// Only the markers, to bring them back on top of an outline.
void drawMapMarkers(QPainter& painter, const MapImage& image, const MapViewport& viewport, const QPalette& palette);

/// Whether the cells are large enough for their numbers.
bool cellsHoldNumbers(const MapViewport& viewport, const QFont& font);
/// With so many digits, in at most four characters: "1.05", "42.2", "735", "12k".
QString cellNumber(double value, int digits);

} // namespace ndtune
