#pragma once

#include "engine/table/table.h"

#include <array>

namespace ndtune {

/// A row, and where the file had it. It never changes once a table holds it.
struct TableEntry {
    Row row;
    std::uint32_t line = 0;
    std::uint32_t offset = 0; ///< of its line in the layout's text
    std::uint32_t length = 0; ///< with the line's end; 0 for a row that the file did not have
    bool edited = false;
};

/// Which cell of a line holds what.
struct AclColumns {
    std::size_t key = 0;
    std::array<std::size_t, 3> lws{1, 2, 3};
    std::optional<std::size_t> wbsm;
};

/// All of an ACL file that is not a row's value, so that saving changes only the lines that were edited.
struct TableLayout {
    /// Lines that hold no row: headers, titles and blank ones.
    struct Filler {
        std::uint32_t offset = 0;
        std::uint32_t length = 0;
        AclColumns columns; ///< of the rows below
    };

    Dialect dialect = Dialect::Json;
    std::string byteOrderMark;
    std::string text; ///< as UTF-8; empty for a table that is written afresh
    std::vector<Filler> fillers;
    std::uint32_t firstRowOffset = 0;
    char separator = ';';
    std::string lineEnd = "\n";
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

std::shared_ptr<const TableLayout> cleanLayout(Dialect dialect);

/// The entry for a row that the dialect can hold, in the place of `old` where there is one.
std::shared_ptr<const TableEntry> makeEntry(Row row, const TableEntry* old = nullptr);

} // namespace ndtune
