#pragma once

#include "gui/space/mapviewport.h"

#include <QFont>
#include <QRect>
#include <QString>
#include <QStringList>

#include <functional>
#include <string>
#include <vector>

class QPainter;
class QPalette;

namespace ndtune {

/// A map's caption, and the names and labels of its two axes.
class MapAxes {
public:
    MapAxes() = default;
    MapAxes(const SpaceGrid& grid, const MapProjection& projection, QString caption);

    /// What is left of a widget's rectangle for the cells.
    QRect cellArea(const QRect& whole, const QFont& font) const;
    void draw(QPainter& painter, const MapViewport& viewport, const QPalette& palette) const;

private:
    struct Ruler {
        QString title;
        QStringList labels;
        std::vector<bool> isRound; ///< a power of two, which people look for, and which is labelled first
    };

    static Ruler rulerOf(const std::string& name, const std::vector<Value>& values);
    /// The cells from `first` to `last` whose labels do not collide.
    static std::vector<int> labelled(const Ruler& ruler, int first, int last, double cellPixels,
                                     const std::function<int(const QString&)>& extent);

    Ruler m_x;
    Ruler m_y;
    QString m_caption;
};

} // namespace ndtune
