#pragma once

#include "engine/table/layout.h"

namespace ndtune {

/// A table with unlimited undo. A step holds only the rows that it changed.
class TableHistory {
public:
    explicit TableHistory(Table table = Table());

    /// An edit makes a new table, so this one can be kept, and read on any thread.
    const std::shared_ptr<const Table>& table() const { return m_table; }

    /// An empty patch makes no step.
    void apply(const TablePatch& patch, std::string name);

    /// The names of the next steps; empty where there is none.
    std::string undoName() const { return m_undo.empty() ? "" : m_undo.back().name; }
    std::string redoName() const { return m_redo.empty() ? "" : m_redo.back().name; }
    /// These return the patch that they applied.
    TablePatch undo() { return step(m_undo, m_redo); }
    TablePatch redo() { return step(m_redo, m_undo); }

    /// Undo and redo bring back the number that a state had, so it tells whether the table is as it was saved.
    std::uint64_t state() const { return m_state; }

private:
    struct Step {
        TablePatch patch;
        std::string name;
        std::uint64_t state = 0; ///< that it leads to
    };

    TablePatch step(std::vector<Step>& from, std::vector<Step>& to);

    std::shared_ptr<const Table> m_table;
    std::vector<Step> m_undo;
    std::vector<Step> m_redo;
    std::uint64_t m_state = 0;
    std::uint64_t m_lastState = 0;
};

} // namespace ndtune
