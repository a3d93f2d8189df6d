#pragma once

#include <QKeyEvent>
#include <QWidget>

#include <functional>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace ndtune {

class TablePage;
class TableFormat;
struct TextReplacement;

/// Fills the box with the columns that can be typed into, each with its Column as data.
void listEditableColumns(QComboBox& box, const TableFormat& format);

/// Find and replace, in one column of the rows that the filter shows.
class ReplaceBar : public QWidget {
public:
    ReplaceBar(std::function<TablePage&()> page, QWidget* parent);

    void open();
    /// Call it when the current table's format may have changed.
    void listColumns();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Goes to the next cell that matches, among the rows that show.
    void findNext(const TextReplacement& replacement);
    void replaceOne(const TextReplacement& replacement);
    void replaceAll(const TextReplacement& replacement);

    std::function<TablePage&()> m_page;
    QLineEdit* m_find;
    QLineEdit* m_replacement;
    QComboBox* m_column;
    QCheckBox* m_matchCase;
    QCheckBox* m_wholeCell;
};

} // namespace ndtune
