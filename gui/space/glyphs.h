#pragma once

#include "engine/search/outcome.h"

#include <QColor>

#include <cstdint>
#include <vector>

class QPainter;
class QPalette;
class QRectF;

namespace ndtune {

/// What a cell of the heat map says by shape, so that no meaning rests on colour alone.
enum class Glyph : std::uint8_t { Winner, Baseline, Tie, Untried, Illegal, Wrong, Crashed, TimedOut, Refused };

Glyph glyphOf(Status failure);
QString glyphName(Glyph glyph);
/// The colour of a cell that has no time.
QColor glyphGround(Glyph glyph, const QPalette& palette);
void drawGlyph(QPainter& painter, Glyph glyph, const QRectF& cell, const QPalette& palette);

/// Perceptually uniform, from bright yellow at 0 to dark violet at 1.
const std::vector<QRgb>& timeColours();
/// From blue through grey to red.
const std::vector<QRgb>& ratioColours();

} // namespace ndtune
