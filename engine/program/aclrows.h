#pragma once

#include "engine/program/acllink.h"
#include "engine/program/aclrowtuner.h"

namespace ndtune {

/// The rows that the program uses, by falling device time.
std::vector<AclRowWork> usedRows(const AclLinks& linked);

/// Its id is the row's key.
KernelReport reportOfRow(const AclRowWork& work, double deviceMs);

/// Runs the program with `table`, and copies the first of each distinct launch of these rows. Two rows can launch one
/// kernel at the same sizes with other arguments, so each gets a copy of its own. Throws as runObserved does.
ObservedRun copyLaunches(const std::vector<AclRowWork*>& rows, const AclProgram& program, const Table& table,
                         const CaptureOptions& capture, const std::vector<std::string>& checkFiles,
                         const std::stop_token& stop);

/// Makes the links' times and shares those of the program after these rows' gains.
void applyGains(TableLinks& links, const std::vector<KernelReport>& rows);

} // namespace ndtune
