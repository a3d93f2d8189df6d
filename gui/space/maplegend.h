#pragma once

#include "gui/space/mapimage.h"

#include <QPaintEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QString>
#include <QWidget>

#include <vector>

namespace ndtune {

/// The colour scales of the maps above it, and the names of the glyphs that they have now.
class MapLegend : public QWidget {
public:
    struct Content {
        std::vector<ColourScale> scales;
        unsigned glyphs = 0;  ///< a bit for each
        bool settled = false; ///< else the star is only the best so far
        QString note;         ///< what the numbers in the cells are

        bool operator==(const Content&) const = default;
    };

    MapLegend();

    void setContent(const Content& content);
    /// Returns the height that it took.
    int draw(QPainter& painter) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitHeight();

    Content m_content;
};

} // namespace ndtune
