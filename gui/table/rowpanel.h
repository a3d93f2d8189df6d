#pragma once

#include "gui/model/rowlinks.h"
#include "gui/model/tableprogram.h"

#include <QShowEvent>
#include <QWidget>

#include <vector>

class QLabel;
class QToolButton;

namespace ndtune {

class FactList;
class MapGroup;
class TablePanel;

/// The table's current row: what is known of it, its map, and what can be done with it. An MNN
/// cache has its contents in place of the map.
class RowPanel : public QWidget {
public:
    RowPanel(TablePanel& table, Tables& tables, RowLinks& links, TableProgram& program);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void showFacts(const Row* current);
    void showMap(const Row* current);

    TablePanel& m_table;
    Tables& m_tables;
    RowLinks& m_links;
    TableProgram& m_program;
    QLabel* m_title;
    FactList* m_facts;
    std::vector<QToolButton*> m_buttons;
    QLabel* m_obstacle;
    MapGroup* m_map;
};

} // namespace ndtune
