#pragma once

#include "engine/program/aclprogram.h"
#include "engine/table/links.h"

#include <functional>

namespace ndtune {

struct AclLinkOptions {
    CaptureOptions capture;              ///< with a folder, one more run copies the launches there
    std::vector<std::string> checkFiles; ///< read into the first run's output
    /// Runs with marks, at the least. From the second on they test the links again.
    unsigned leastMarkedRuns = 2;
    /// Called before each run of the program, with its number from 1.
    std::function<void(unsigned)> beforeRun;
};

struct AclLinks {
    /// The program's own status where it failed, and 1 where it could not be linked. `failure` then says why.
    int status = 0;
    std::string failure;
    std::string lastOutput; ///< the end of a failed run's output
    bool stopped = false;
    std::vector<std::string> warnings;
    unsigned runs = 0;

    TableLinks links; ///< an entry for each row of `table`
    /// The user's table, and then the rows that ACL's own tuner added in the first run.
    Table table;
    ListedRun first;               ///< the profile, with that table
    std::vector<std::string> keys; ///< for each launch of the first run; empty where it has no row

    bool succeeded() const { return failure.empty() && !stopped; }
};

/// Runs the program a few times, on copies of the table with other sizes in them. Throws CannotStart or Error.
AclLinks findAclLinks(const AclProgram& program, Table table, const AclLinkOptions& options,
                      const std::stop_token& stop);

/// `ndtune table link`: finds the links of the file's rows, and saves them beside it. The table is not changed. Also
/// throws InputError for an unusable table or command.
AclLinks linkAclTable(const ProgramCommand& command, const std::string& tablePath, const AclLinkOptions& options = {},
                      const std::stop_token& stop = {});

/// Saves the links with their command. Returns a warning where that fails.
std::optional<std::string> keepLinks(TableLinks& links, const ProgramCommand& command, const std::string& tablePath);

} // namespace ndtune
