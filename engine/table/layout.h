#pragma once

#include "engine/table/table.h"

namespace ndtune {

/// A row, and where the file had it. It never changes once a table holds it.
struct TableEntry {
    Row row;
    std::uint32_t line = 0;
    std::uint32_t offset = 0; ///< of its line in the layout's text
    std::uint32_t length = 0; ///< with the line's end; 0 for a row that the file did not have
    bool edited = false;
};

/// All of a file that is not a row's value, so that a save changes only what was edited. A format may add to it.
struct TableLayout {
    explicit TableLayout(const TableFormat& ofFormat) : format(&ofFormat) {}

    const TableFormat* format;
    std::string text; ///< as UTF-8, where a save keeps the lines that were read; else empty
};

/// The one form that every edit takes. A changed row is removed and inserted.
struct TablePatch {
    struct Insertion {
        std::size_t index = 0;
        std::shared_ptr<const TableEntry> entry;
    };

    std::vector<std::size_t> removed;          ///< ascending places before the edit
    std::vector<Insertion> inserted;           ///< ascending places after it
    std::shared_ptr<const TableLayout> layout; ///< null where it stays

    bool empty() const { return removed.empty() && inserted.empty() && !layout; }
    /// Whether every row keeps its place.
    bool onlyReplaces() const;
};

/// The entry for a row that the format can hold, in the place of `old` where there is one.
std::shared_ptr<const TableEntry> makeEntry(Row row, const TableEntry* old = nullptr);

} // namespace ndtune
