#pragma once

#include "gui/shell/panel.h"

class QTableView;

namespace ndtune {

class ResultsModel;

/// Every trial, in a table that sorts and copies.
class ResultsPanel : public Panel {
public:
    explicit ResultsPanel(Workbench& workbench);

    void refresh() override;

private:
    /// The selected rows, or with `all` every row.
    std::vector<int> rows(bool all) const;

    ResultsModel* m_model;
    QTableView* m_view;
    bool m_refreshing = false;
};

} // namespace ndtune
