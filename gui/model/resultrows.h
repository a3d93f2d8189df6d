#pragma once

#include "gui/model/selection.h"
#include "gui/model/tables.h"

#include <QObject>

#include <vector>

namespace ndtune {

/// Puts results into tables, and asks first where a table is the wrong place for them.
class ResultRows : public QObject {
    Q_OBJECT

public:
    ResultRows(Messages& messages, Selection& selection, Tables& tables)
        : m_messages(messages), m_selection(selection), m_tables(tables)
    {
    }

    /// The rows of the marked runs' winners. Stale runs give none.
    std::vector<Row> winners() const;
    /// Whether the current table launches every one of them so.
    bool areInTable(const std::vector<Row>& rows) const;

    void addWinners(TableDocument& destination) { add(winners(), destination); }
    /// The selected configuration, although it may not be the winner.
    void addSelected();
    /// One step of undo. A read-only table gets a copy first. False where it only asked.
    bool add(const std::vector<Row>& rows, TableDocument& destination);
    void addToNewTable(const std::vector<Row>& rows);

private:
    void put(const std::vector<Row>& rows, TableDocument& destination);

    Messages& m_messages;
    Selection& m_selection;
    Tables& m_tables;
};

} // namespace ndtune
