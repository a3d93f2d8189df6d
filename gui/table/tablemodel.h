#pragma once

#include "engine/qt/job.h"
#include "engine/table/query.h"

#include <QAbstractTableModel>
#include <QModelIndex>
#include <QObject>
#include <QString>
#include <QVariant>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ndtune {

class TableDocument;

/// A document's rows as a query shows them, under the headings of their groups. Its columns are those of Column, and
/// then the inline diff and the checks. A large table is sorted and checked on the worker, and the old order shows
/// until that is done.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int diffColumn = ndtune::columnCount;
    static constexpr int checkColumn = diffColumn + 1;
    /// A row's share of the program's time, from 0 to 1.
    static constexpr int shareRole = Qt::UserRole;

    struct Problems {
        std::size_t errors = 0; ///< rows, each counted once
        std::size_t warnings = 0;
    };

    TableModel(TableDocument& document, QObject* parent);

    const RowQuery& query() const { return m_query; }
    void setQuery(const RowQuery& query);
    const CheckContext& context() const { return *m_context; }
    void setContext(std::shared_ptr<const CheckContext> context);

    /// Whether the lines are those of the document's present table and the query.
    bool isCurrent() const { return !m_waiting; }
    const Table& table() const { return *m_table; }
    std::size_t matches() const { return m_selection.indices.size(); }
    Problems problems() const { return m_problems; }
    /// The table's row on a line; nothing for a group's heading.
    std::optional<std::size_t> rowOn(int line) const;
    /// The lines that show these rows, from the top.
    std::vector<int> linesOf(const std::vector<std::size_t>& rows) const;
    /// Whether the rows are shown against another table.
    bool hasReference() const { return m_reference != nullptr; }
    void toggleGroup(int line);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// Only asks for the edit, which may reach more cells or be refused.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void editRequested(const QModelIndex& index, const QString& text);
    void problemsCounted();

private:
    void documentChanged(const TablePatch& patch);
    void refresh();
    void show(std::shared_ptr<const Table> table, RowSelection selection);
    void countProblems();
    void repaintAll();
    QVariant groupData(const RowSelection::Group& group, int role) const;
    void followReference();
    /// How the reference differs in the row: nothing where it does not, and empty text where it lacks the row.
    std::optional<QString> difference(std::size_t row) const;
    QString displayText(const Row& row, Column column) const;
    QVariant checkData(std::size_t row, bool asText, int role) const;

    TableDocument& m_document;

    std::shared_ptr<const Table> m_table;
    std::shared_ptr<const CheckContext> m_context = std::make_shared<const CheckContext>();
    std::shared_ptr<const Table> m_reference;
    RowQuery m_query;
    RowSelection m_selection;
    std::vector<std::int32_t> m_lines; ///< a row's index, or -1 minus a group's
    std::set<std::string> m_collapsed;
    Problems m_problems;
    bool m_waiting = false;
    Job m_selecting;
    Job m_counting;
};

} // namespace ndtune
