#pragma once

#include "gui/model/rowlinks.h"
#include "gui/model/tableprogram.h"

#include <QShowEvent>
#include <QWidget>

class QLabel;
class QPushButton;
class QTimer;

namespace ndtune {

class FactList;
class MapGroup;
class TablePanel;

/// The table's current row: what is known of it, its map, and what can be done with it.
class RowPanel : public QWidget {
public:
    RowPanel(TablePanel& table, Tables& tables, RowLinks& links, TableProgram& program);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void showMap(const Row* row);

    TablePanel& m_table;
    Tables& m_tables;
    RowLinks& m_links;
    TableProgram& m_program;
    QLabel* m_title;
    FactList* m_facts;
    QLabel* m_obstacle;
    MapGroup* m_map;
};

} // namespace ndtune
