#pragma once

#include "engine/table/layout.h"

namespace ndtune {

/// The rows point into the two tables. One that a table lacks is null.
struct RowDifference {
    const Row* left = nullptr;
    const Row* right = nullptr;

    const Row& either() const { return left ? *left : *right; }
};

struct TableDiff {
    std::vector<RowDifference> differences; ///< ordered by key and device
    std::size_t same = 0;
};

/// Compares how the rows in effect launch, and not where they came from. An ACL row stands for every device.
TableDiff diffTables(const Table& left, const Table& right);

struct MergeConflict {
    struct Choice {
        std::size_t source = 0; ///< which of the tables
        Row row;
    };
    std::size_t index = 0;       ///< in the merge's rows
    std::vector<Choice> choices; ///< in the tables' order
};

struct Merge {
    std::vector<Row> rows; ///< with the first choice of each conflict
    std::vector<MergeConflict> conflicts;
    std::vector<std::string> dropped; ///< as in a Conversion

    void resolve(const MergeConflict& conflict, std::size_t choice)
    {
        rows[conflict.index] = conflict.choices[choice].row;
    }
};

/// The rows in effect of all the tables, as the format holds them. Of rows that launch alike, a verified one is kept.
/// Rows for different versions of an application's program conflict, since it would drop one of them.
Merge mergeTables(const std::vector<const Table*>& tables, const TableFormat& format);

struct CatchUp {
    TablePatch patch;
    std::size_t conflicts = 0; ///< rows that both changed, and that stay as in `mine`
};

/// Makes in `mine` the changes that lead from `base` to `theirs`.
CatchUp catchUp(const Table& base, const Table& mine, const Table& theirs);

} // namespace ndtune
