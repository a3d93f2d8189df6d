#pragma once

#include "engine/search/outcome.h"

#include <QColor>
#include <QRgb>
#include <QString>

#include <cstdint>
#include <vector>

class QPainter;
class QPalette;
class QRectF;

namespace ndtune {

/// What a cell of the heat map says by shape, so that no meaning rests on colour alone.
enum class Glyph : std::uint8_t {
    Winner,
    Baseline,
    Tie,
    Predicted,
    Untried,
    Illegal,
    Wrong,
    Crashed,
    TimedOut,
    Refused
};
inline constexpr std::size_t glyphCount = static_cast<std::size_t>(Glyph::Refused) + 1;
/// How far a predicted cell's colour is mixed with the background.
inline constexpr double predictedFading = 0.55;

Glyph glyphOf(Status failure);
QString glyphName(Glyph glyph);
/// The colour of a cell that has no time.
QColor glyphGround(Glyph glyph, const QPalette& palette);
void drawGlyph(QPainter& painter, Glyph glyph, const QRectF& cell, const QPalette& palette);

/// Perceptually uniform, from bright yellow at 0 to dark violet at 1.
const std::vector<QRgb>& timeColours();
/// For a figure, which must not be taken for a time: from pale to deep red.
const std::vector<QRgb>& figureColours();
/// From blue through grey to red.
const std::vector<QRgb>& ratioColours();

} // namespace ndtune
