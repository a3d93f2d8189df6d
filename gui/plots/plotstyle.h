#pragma once

class QCPAxis;
class QCustomPlot;
class QPalette;
class QString;

namespace ndtune {

class Exports;

/// Gives a plot its widget's palette and font.
void stylePlot(QCustomPlot& plot);
void styleAxis(QCPAxis& axis, const QCustomPlot& plot);

/// Writes a PNG or PDF under its title, by the name's ending, or for ".csv" the given text.
void exportPlot(Exports& exports, QCustomPlot& plot, const QString& title, const QString& path, const QString& csv);
} // namespace ndtune
