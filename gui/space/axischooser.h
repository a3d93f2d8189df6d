#pragma once

#include "engine/qt/spacegrid.h"
#include "gui/model/rundocument.h"

#include <QWidget>

class QComboBox;
class QToolButton;

namespace ndtune {

/// The choice of a map's two axes, and of what is done with the rest.
class AxisChooser : public QWidget {
    Q_OBJECT

public:
    AxisChooser();

    const MapProjection& projection() const { return m_projection; }
    void setProjection(const MapProjection& projection);
    /// The user's axes stay from a plan to its run, and from one run of a kernel to the next. Returns whether they
    /// were chosen anew.
    bool follow(const RunPointer& run);

signals:
    void changed();

private:
    void list();
    void fillOthersMenu();

    QComboBox* m_x;
    QComboBox* m_y;
    QToolButton* m_others;
    RunPointer m_run;
    unsigned m_axesRevision = 0;
    MapProjection m_projection;
};

} // namespace ndtune
