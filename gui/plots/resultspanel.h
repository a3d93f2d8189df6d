#pragma once

#include "gui/model/exports.h"
#include "gui/model/measuring.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

#include <QString>

#include <vector>

class QLabel;
class QLineEdit;
class QTableView;

namespace ndtune {

class ResultsModel;

/// Every trial, in a table that sorts and copies.
class ResultsPanel : public Panel {
public:
    ResultsPanel(Selection& selection, Measuring& measuring, Exports& exports);

    void refresh() override;
    void setFilter(const QString& text);

private:
    void applyFilter();
    /// The selected rows, or with `all` every row.
    std::vector<int> rows(bool all) const;

    Measuring& m_measuring;
    Exports& m_exports;
    QLineEdit* m_filter;
    QLabel* m_count;
    QString m_filterFault;
    ResultsModel* m_model;
    QTableView* m_view;
    bool m_refreshing = false;
};

} // namespace ndtune
