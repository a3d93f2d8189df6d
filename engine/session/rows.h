#pragma once

#include "engine/search/run.h"
#include "engine/table/row.h"

#include <vector>

namespace ndtune {

/// Whether a size is larger than the limit that the driver reports for the run's kernel, so that ACL would drop it.
bool isAboveKernelLimit(const RunInfo& info, const Size3& lws);

/// The table rows for a run's result: one, or one for each stage of a pipeline tuned jointly. None where the run
/// failed, was stopped or came from the table.
std::vector<Row> rowsOf(const Run& run);

/// The rows for any one of its configurations. They count as verified only where that trial is. Throws Error.
std::vector<Row> rowsOf(const Run& run, const Configuration& configuration);

} // namespace ndtune
