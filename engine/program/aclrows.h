#pragma once

#include "engine/program/acllink.h"
#include "engine/program/aclrowtuner.h"

namespace ndtune {

/// The rows that the program uses, by falling device time. Each launch has the copy that the first run made of its key.
std::vector<AclRowWork> usedRows(const AclLinks& linked);

/// Its id is the row's key.
KernelReport reportOfRow(const AclRowWork& work, double deviceMs);

/// Two rows can launch one kernel at the same sizes with other arguments, and the first run copies only the first such
/// launch. Where a row's own is missing, this runs the program again to copy it.
void copyOwnLaunches(const std::vector<AclRowWork*>& rows, const AclProgram& program, const Table& table,
                     const CaptureOptions& capture, const std::stop_token& stop);

} // namespace ndtune
