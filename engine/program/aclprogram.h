#pragma once

#include "engine/capture/folder.h"
#include "engine/capture/observedrun.h"
#include "engine/table/table.h"

namespace ndtune {

/// A run, with each of its launches in order. Past LaunchLog::maxLaunches, a launch counts with the first like it.
struct ListedRun : ObservedRun {
    std::vector<CapturedLaunch> sequence;
};

/// A program that loads an ACL table by itself. It gets a copy, always under the same name, so the user's file is safe
/// from it and from us. Nearly all of an ACL program's start is the build of its kernels, so the runs reuse those.
class AclProgram {
public:
    /// `{table}` in the command's words stands for the table, and so does the table's own path. Throws InputError
    /// where the command has neither.
    AclProgram(const ProgramCommand& command, const std::string& tablePath);

    /// It loads whatever `give` was last called with.
    const ProgramCommand& command() const { return m_command; }
    void give(const Table& table) const;

    /// With a folder in `copies`, the launches are copied there. Throws as runObserved does.
    ListedRun run(const Table& table, const CaptureOptions& copies, const std::vector<std::string>& checkFiles,
                  const std::stop_token& stop) const;

    /// The rows that the last run added to its table, as ACL does while its own tuner is on.
    std::vector<Row> rowsAddedTo(const Table& given) const;

private:
    TemporaryFolder m_folder;
    std::string m_copyPath;
    ProgramCommand m_command;
};

/// For each launch of `first`, the same launch in `later`, or null. Launches of one kernel and global size go by their
/// order.
std::vector<const CapturedLaunch*> matchLaunches(const ListedRun& first, const ListedRun& later);

bool launchInSameOrder(const ListedRun& a, const ListedRun& b);

/// The words with `{table}` replaced.
std::vector<std::string> withTablePath(std::vector<std::string> words, const std::string& path);

/// Throws InputError where the file is not a table that ACL reads. A missing file is an empty table if it `mayBeNew`.
Table readAclTable(const std::string& path, bool mayBeNew);

} // namespace ndtune
