#pragma once

#include "engine/table/check.h"
#include "engine/table/columns.h"

namespace ndtune {

/// Which rows to show, and in what order. The table's own order never changes.
struct RowQuery {
    /// Words that must all match, in any case: text in the key, device or parameters; "type:f16" for a whole cell;
    /// "x>8" or "time<0.5". A leading "-" turns a word round.
    std::string filter;
    bool onlyFindings = false; ///< rows with a warning or an error
    std::optional<Column> sortBy;
    bool descending = false;
    std::optional<Column> groupBy;

    bool showsAll() const { return filter.empty() && !onlyFindings && !sortBy && !groupBy; }
};

struct RowSelection {
    struct Group {
        std::string value;
        std::size_t first = 0; ///< in `indices`
        std::size_t count = 0;
    };
    std::vector<std::size_t> indices;
    std::vector<Group> groups;
};

/// Numbers inside text sort by their value.
RowSelection selectRows(const Table& table, const RowQuery& query, const CheckContext& context = {});

} // namespace ndtune
