#pragma once

#include "engine/table/columns.h"
#include "engine/table/layout.h"

#include <map>
#include <set>

namespace ndtune {

// Each edit is made as a patch, for Table::apply or a TableHistory. One that throws InputError has changed nothing.

/// Collects changes to rows that are named by their place in the table as it is.
class PatchBuilder {
public:
    explicit PatchBuilder(const Table& table) : m_table(table), m_added(table.format()) {}

    /// With the changes so far.
    const Row& row(std::size_t index) const;
    void replace(std::size_t index, Row row);
    void setCell(std::size_t index, Column column, std::string_view text);
    void remove(std::size_t index) { m_removed.insert(index); }
    /// As Table::put.
    void put(const Row& row);

    TablePatch patch() const;

private:
    const Table& m_table;
    std::map<std::size_t, Row> m_replaced;
    std::set<std::size_t> m_removed;
    Table m_added;
};

TablePatch patchToPut(const Table& table, const std::vector<Row>& rows);
TablePatch patchToRemove(const Table& table, const std::vector<std::size_t>& indices);
/// Removes the duplicates that have no effect.
TablePatch patchToRemoveHidden(const Table& table);
/// Turns the table into the other, with its format and its lines.
TablePatch patchToBecome(const Table& table, const Table& other);

struct TextReplacement {
    std::string find;
    std::string replacement;
    Column column = Column::Key;
    bool matchCase = true;
    bool wholeCell = false;
};

/// The text with every match replaced, or nothing where there is none.
std::optional<std::string> replaceIn(const std::string& text, const TextReplacement& replacement);
TablePatch patchToReplaceText(const Table& table, const std::vector<std::size_t>& indices,
                              const TextReplacement& replacement);

struct Conversion {
    Table table;
    std::vector<std::string> dropped; ///< such as "the parameters of 3 rows"
    std::vector<std::string> warnings;
};

/// The rows in effect, written afresh so that the application reads what the format says.
Conversion convert(const Table& table, const TableFormat& format);

} // namespace ndtune
