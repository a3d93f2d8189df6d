#pragma once

#include "gui/model/explanations.h"
#include "gui/model/measuring.h"
#include "gui/model/resultrows.h"
#include "gui/widgets/panel.h"

#include <QLayout>
#include <QString>

class QAction;
class QCheckBox;
class QLabel;
class QLineEdit;

namespace ndtune {

class AxisBars;
class ExplanationPictures;
class FigureTable;
class FindingList;

/// The baseline, the winner and the selected configuration side by side, with the reasons for their times.
class WhyPanel : public Panel {
public:
    WhyPanel(Selection& selection, Explanations& explanations, Measuring& measuring, ResultRows& rows);

    void refresh() override;
    FindingList& findings() const { return *m_findings; }

private:
    QLayout* makeActions(ResultRows& rows);
    void updateActions();
    QString note() const;

    Explanations& m_explanations;
    Measuring& m_measuring;
    QLineEdit* m_typed;
    FigureTable* m_figures;
    QCheckBox* m_all;
    QLabel* m_modelled;
    QLabel* m_note;
    ExplanationPictures* m_pictures;
    FindingList* m_findings;
    QLabel* m_axesTitle;
    AxisBars* m_axes;
    QLabel* m_axesCaveat;
    QAction* m_measure = nullptr;
    QAction* m_pin = nullptr;
    QAction* m_baseline = nullptr;
    QAction* m_add = nullptr;
};

} // namespace ndtune
