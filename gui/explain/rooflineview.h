#pragma once

#include "engine/explain/explanation.h"

#include <QColor>
#include <QPaintEvent>
#include <QPainter>
#include <QWidget>

#include <vector>

namespace ndtune {

/// Where launches stand against the device's peak rates of memory and arithmetic.
class RooflineView : public QWidget {
public:
    struct Point {
        Roofline roofline;
        QColor colour;
    };

    RooflineView();

    /// It hides itself where no point has a rate and the peaks.
    void setPoints(std::vector<Point> points);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// For a kernel without floating-point work: a bar for each launch, up to the rate of a plain copy.
    void drawBars(QPainter& painter) const;
    void drawRoofs(QPainter& painter) const;

    std::vector<Point> m_points;
};

} // namespace ndtune
