#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace ndtune {

class TableTabs;

/// The filter, the grouping, and the counts of rows and problems of the current table.
class TableFilterBar : public QWidget {
public:
    explicit TableFilterBar(TableTabs& tabs);

    /// Shows the current table's query and counts.
    void refresh();

private:
    void takeQuery();

    TableTabs& m_tabs;
    QLineEdit* m_filter;
    QComboBox* m_grouping;
    QToolButton* m_problems;
    QLabel* m_count;
};

} // namespace ndtune
