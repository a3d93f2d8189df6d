#pragma once

#include "engine/session/tuningunit.h"
#include "engine/table/row.h"

#include <set>

namespace ndtune {

class Table;

/// What a table says of a problem.
struct TableChoice {
    Choice choice;                                  ///< the problem's own, wherever no usable row says otherwise
    std::vector<const Row*> rows;                   ///< for each stage, the row in use, or null
    std::vector<std::vector<std::string>> warnings; ///< for each stage: its row is stale, or cannot be used
    std::set<std::size_t> byRule;                   ///< the stages whose row was measured at another size
};

/// `table` may be null. A row whose parameters contradict a pinned one or a constraint is not used.
TableChoice chooseFromTable(const TuningUnit& unit, const Table* table);

/// Gives the stages that have no row the size, and any rewritten kernel, of a row whose rule covers them. Returns a
/// sentence for each.
std::vector<std::string> applyRules(const TuningUnit& unit, const Table* table, TableChoice& chosen);

/// The table's configurations for the same kernel at other sizes, the nearest in size first.
std::vector<Configuration> hintsFromTable(const TuningUnit& unit, const Table* table, const RunInfo& info);

} // namespace ndtune
