#pragma once

#include "engine/cli/command.h"
#include "engine/table/check.h"
#include "engine/table/tablefile.h"

namespace ndtune {

// The parts of `ndtune table`.
void addTableShow(Command table);
void addTableContents(Command table);
void addTableGemm(Command table);
void addTableLink(Command table);
void addTableReports(Command table);
void addTableEdits(Command table);
void addTableTransforms(Command table);

/// Opens the table and prints its warnings.
OpenedTable openTableAloud(const std::string& path);

/// The links beside the table, or null. Links that cannot be read give a warning, since the table is usable without.
std::shared_ptr<const TableLinks> readLinksAloud(const std::string& tablePath);

/// Throws InputError where the file has none.
ProgramHashes programHashesOf(const std::string& path);

/// What `table check` compares rows with: the built-in kernels and `targets`, and the device where one is named.
struct CheckOptions {
    std::string device;
    std::vector<std::string> runners;
    std::vector<std::string> targets;
    std::vector<std::string> settings;
};
CheckContext checkContextFor(const CheckOptions& options);

} // namespace ndtune
