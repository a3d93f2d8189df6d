#pragma once

#include "gui/table/columnfitter.h"
#include "gui/table/tablemodel.h"

#include <QTableView>

#include <optional>
#include <vector>

namespace ndtune {

/// The cells of one table: its columns, its sorting, and a selection that follows its rows through a sort, a
/// filter or a reload.
class TableGrid : public QTableView {
public:
    TableGrid(TableModel& model, QWidget* parent);

    void setQuery(const RowQuery& query);
    /// Shows the columns that suit the table, at widths that suit their content.
    void fitColumns() { m_columns.fit(); }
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
    void sortByClick(int column);
    void rememberView();
    void restoreView();
    void applySelection();
    void select(const std::vector<std::size_t>& rows);

    TableModel& m_model;
    ColumnFitter m_columns;
    std::optional<std::vector<std::size_t>> m_toSelect;
    // From before a reset of the model.
    Table::Entries m_wasSelected;
    bool m_selectionWasInView = false;
    int m_scroll = 0;
};

} // namespace ndtune
