#pragma once

class QCPAxis;
class QCustomPlot;
class QPalette;
class QString;

namespace ndtune {

class Workbench;

/// Gives a plot its widget's palette and font.
void stylePlot(QCustomPlot& plot);
void styleAxis(QCPAxis& axis, const QCustomPlot& plot);

/// Writes a PNG or PDF by the name's ending, or for ".csv" the given text. A failure becomes a banner.
void exportPlot(Workbench& workbench, QCustomPlot& plot, const QString& path, const QString& csv);
inline constexpr const char* plotFileFilter = "Picture (*.png);;PDF (*.pdf);;Numbers (*.csv)";

} // namespace ndtune
