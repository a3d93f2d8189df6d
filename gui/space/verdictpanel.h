#pragma once

#include "gui/model/resultrows.h"
#include "gui/model/tuning.h"
#include "gui/model/verdicttext.h"
#include "gui/widgets/panel.h"

class QLabel;
class QMenu;
class QToolButton;

namespace ndtune {

/// The answer in three lines, with the step that follows from it.
class VerdictPanel : public Panel {
public:
    VerdictPanel(Selection& selection, Tuning& tuning, Tables& tables, ResultRows& rows);

    void refresh() override;

private:
    void takeNextStep();
    void listDestinations();
    void showStep(VerdictText::Step step);

    Tuning& m_tuning;
    Tables& m_tables;
    ResultRows& m_rows;
    QLabel* m_subject;
    QLabel* m_headline;
    QLabel* m_detail;
    QLabel* m_warning;
    QToolButton* m_button;
    QMenu* m_destinations;
    VerdictText::Step m_step = VerdictText::Step::None;
};

} // namespace ndtune
