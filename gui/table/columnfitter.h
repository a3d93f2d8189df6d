#pragma once

#include <QPoint>

#include <map>

class QTableView;

namespace ndtune {

class TableModel;

/// Chooses which columns a grid shows, and how wide. What the user has shown, hidden or sized stays so.
class ColumnFitter {
public:
    ColumnFitter(QTableView& grid, const TableModel& model) : m_grid(grid), m_model(model) {}

    void fit();
    /// The menu that shows and hides columns, at a position in the header.
    void showMenu(const QPoint& position);

private:
    enum class Shown { Never, WhereItFits, Always };
    struct Width {
        int wanted = 0;
        int given = 0;
    };

    Shown whenShown(int section) const;
    bool isSizedByUser(int section);
    int wantedWidth(int section);
    void show(int section, int width);
    void widenLast(int spare);

    QTableView& m_grid;
    const TableModel& m_model;
    std::map<int, bool> m_chosen; ///< the columns that the user has shown or hidden
    std::map<int, Width> m_widths;
};

} // namespace ndtune
