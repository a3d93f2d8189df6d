#pragma once

#include "engine/qt/axiseffects.h"

#include <QWidget>

#include <vector>

namespace ndtune {

/// The parameters that matter most, each with a bar for what its worst value costs.
class AxisBars : public QWidget {
public:
    AxisBars();

    /// The most important first.
    void setEffects(std::vector<AxisEffect> effects);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<AxisEffect> m_effects;
};

} // namespace ndtune
