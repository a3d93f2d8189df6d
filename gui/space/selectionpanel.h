#pragma once

#include "gui/shell/panel.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace ndtune {

class FactList;

/// All that is known of the selected candidate, and what can be done with it.
class SelectionPanel : public Panel {
    Q_OBJECT

public:
    explicit SelectionPanel(Workbench& workbench);

    void refresh() override;

signals:
    void addToTableRequested();

private:
    void tryTyped();

    QLineEdit* m_typed;
    QLabel* m_title;
    FactList* m_facts;
    QPushButton* m_measure;
    QPushButton* m_baseline;
    QPushButton* m_pin;
    QPushButton* m_add;
};

} // namespace ndtune
