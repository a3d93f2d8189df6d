#pragma once

#include "gui/widgets/panel.h"

#include <QString>

class QLabel;
class QTableWidget;

namespace ndtune {

/// Which parameters matter most, and what each of their values costs.
class EffectsPanel : public Panel {
    Q_OBJECT

public:
    explicit EffectsPanel(Selection& selection);

    void refresh() override;

signals:
    /// The user wants the results with one value: "TILE=2".
    void filterRequested(const QString& filter);

private:
    QLabel* m_caveat;
    QTableWidget* m_table;
};

} // namespace ndtune
