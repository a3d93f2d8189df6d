#pragma once

#include <QWidget>

#include <functional>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace ndtune {

class TablePage;
enum class Dialect;

/// Fills the box with the columns that can be typed into, each with its Column as data.
void listEditableColumns(QComboBox& box, Dialect dialect);

/// Find and replace, in one column of the rows that the filter shows.
class ReplaceBar : public QWidget {
public:
    ReplaceBar(std::function<TablePage&()> page, QWidget* parent);

    void open();
    /// Call it when the current table's dialect may have changed.
    void listColumns();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::function<TablePage&()> m_page;
    QLineEdit* m_find;
    QLineEdit* m_replacement;
    QComboBox* m_column;
    QCheckBox* m_matchCase;
    QCheckBox* m_wholeCell;
};

} // namespace ndtune
