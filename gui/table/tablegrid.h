#pragma once

#include "gui/table/tablemodel.h"

#include <QTableView>

#include <map>

namespace ndtune {

/// The cells of one table: its columns, its sorting, and a selection that speaks of the table's rows.
class TableGrid : public QTableView {
public:
    TableGrid(TableModel& model, QWidget* parent);

    /// Keeps the selection.
    void setQuery(const RowQuery& query);
    /// Shows the columns that suit the table, at widths that suit their content.
    void fitColumns();
    /// As they stand on the screen.
    std::vector<int> shownColumns() const;

    /// The lines with a selected cell, in any column or in one, from the top.
    std::vector<int> selectedLines(std::optional<int> column = std::nullopt) const;
    /// Empty while the model waits for the worker, as its rows are then another table's.
    std::vector<std::size_t> selectedRows(std::optional<int> column = std::nullopt) const;
    std::optional<std::size_t> currentRow() const;
    /// Selects these rows and scrolls to the first, as soon as the model has them.
    void selectRows(std::vector<std::size_t> rows);

    bool isTyping() const { return state() == EditingState; }
    /// Takes what is being typed, as before a save.
    void finishTyping();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Fit {
        int wanted = 0;
        int given = 0;
    };

    void sortByClick(int column);
    void showColumnMenu(const QPoint& position);
    void applySelection();
    bool suits(int column) const;

    TableModel& m_model;
    std::optional<std::vector<std::size_t>> m_toSelect;
    std::map<int, bool> m_chosenColumns; ///< those that the user has shown or hidden
    std::map<int, Fit> m_fits;
    int m_scroll = 0;
};

} // namespace ndtune
