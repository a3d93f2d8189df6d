#pragma once

#include "engine/program/optimizeobserver.h"
#include "engine/program/optimizeoptions.h"
#include "engine/program/optimizereport.h"

#include <stop_token>

namespace ndtune {

/// `ndtune optimize --acl-table`: links the rows of the ACL table `options.table` to the program's launches, retunes
/// those that matter, and saves the sizes with which the program itself is faster and gives the same output. It also
/// saves the links. The report has a "kernel" for each row that the program uses, whose id is the row's key.
///
/// With `keys`, those rows are retuned, whatever their share. `options.capture.kernels` has patterns of kernels' names
/// or of keys. Where the program fails or cannot be linked, or a stop is requested, the report says so and the table is
/// unchanged. After a stop, the same call resumes. Throws InputError for an unusable table or command, CannotStart, or
/// Error.
OptimizeReport optimizeAclTable(const ProgramCommand& command, const OptimizeOptions& options,
                                OptimizeObserver& observer, const std::stop_token& stop = {},
                                const std::vector<std::string>& keys = {});

/// As optimizeSummary, for such a report.
std::vector<std::string> aclSummary(OptimizeReport report);

} // namespace ndtune
