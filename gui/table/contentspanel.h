#pragma once

#include "gui/model/tables.h"

#include <QWidget>

#include <memory>
#include <vector>

class QLabel;
class QTreeWidget;

namespace ndtune {

class TablePanel;

/// What takes the space in the current table's file, where that holds more than rows.
class ContentsPanel : public QWidget {
public:
    ContentsPanel(TablePanel& table, Tables& tables, QWidget* parent);

private:
    void refresh();
    void list(const std::vector<ProgramContents>& programs);

    Tables& m_tables;
    QLabel* m_summary;
    QTreeWidget* m_programs;
    Job m_listing;
};

} // namespace ndtune
