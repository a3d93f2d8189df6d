#pragma once

#include "gui/model/measuring.h"
#include "gui/model/resultrows.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace ndtune {

class FactList;

/// All that is known of the selected candidate, and what can be done with it.
class SelectionPanel : public Panel {

public:
    SelectionPanel(Selection& selection, Measuring& measuring, ResultRows& rows);

    void refresh() override;

private:
    void tryTyped();

    Measuring& m_measuring;
    ResultRows& m_rows;
    QLineEdit* m_typed;
    QLabel* m_title;
    FactList* m_facts;
    QPushButton* m_measure;
    QPushButton* m_baseline;
    QPushButton* m_pin;
    QPushButton* m_add;
};

} // namespace ndtune
