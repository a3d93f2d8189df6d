#pragma once

#include "gui/model/figurerows.h"

#include <QWidget>

#include <vector>

class QComboBox;
class QLabel;

namespace ndtune {

class RooflineView;
class WarpView;

/// The two pictures of an explanation: the roofline, and the bytes that a warp touches in one access.
class ExplanationPictures : public QWidget {
public:
    explicit ExplanationPictures(Explanations& explanations);

    void setColumns(const std::vector<FigureColumn>& columns);

private:
    void listAccesses(const Explanation* explanation);
    void showAccess();

    Explanations& m_explanations;
    std::vector<FigureColumn> m_columns;
    std::vector<ExplainedAccess> m_accesses; ///< as in the box
    QLabel* m_rooflineTitle;
    RooflineView* m_roofline;
    QLabel* m_warpTitle;
    QComboBox* m_access;
    WarpView* m_warp;
};

} // namespace ndtune
