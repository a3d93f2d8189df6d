#pragma once

#include "engine/capture/programrun.h"
#include "engine/table/row.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

enum class KernelOutcome {
    Pending,       ///< still to be tuned or confirmed
    Faster,        ///< its rows are in the table
    NoGain,        ///< no candidate beat the program's own launch in the replay
    NotConfirmed,  ///< faster in the replay, but not in the program
    ChangedOutput, ///< with its rows the program failed, or gave other output
    Inconclusive,  ///< the replay could not tell a right candidate from a wrong one
    OutOfReach,    ///< it cannot be replayed, or nothing about it may be changed
    Skipped,       ///< too small a share, left out by a pattern, or no time was left
};

/// "pending", "faster", "no_gain", "not_confirmed", "changed_output", "inconclusive", "out_of_reach", "skipped".
std::string toString(KernelOutcome outcome);

/// One kernel of one built program on one device, over all its sizes.
struct KernelReport {
    std::string id; ///< unique in a report: the kernel's keys, with a `*` for each size
    std::string name;
    std::string device;
    std::uint64_t launches = 0;
    std::string sizes; ///< "1920x1080", or "32x8 to 2048x2048"
    double share = 0;  ///< of the program's device time without the table, from 0 to 1

    KernelOutcome outcome = KernelOutcome::Pending;
    double beforeMs = 0; ///< of all its launches in one run of the program
    /// Measured in the program where the outcome is Faster, expected from the replay while it is Pending, and else
    /// `beforeMs`.
    double afterMs = 0;
    /// What made it faster, such as "64x4 in place of 32x8", or why nothing did.
    std::string detail;
    std::vector<Row> rows;
    std::vector<std::string> problemPaths; ///< its captured launches, for as long as their folder is kept
};

/// Where `optimize` stands, and in the end its result.
struct OptimizeReport {
    /// The program without and with the table. Its status, failure, stop and warnings are those of the whole command.
    Comparison comparison;
    double kernelShareOfWall = 0;      ///< device time over wall time, without the table
    std::vector<KernelReport> kernels; ///< by falling share
    std::uint64_t searches = 0;
    double seconds = 0;

    std::string tablePath;
    /// Runs the program with the table, quoted for a shell. Empty where no kernel gained.
    std::string commandLine;

    bool hasGain() const { return std::ranges::count(kernels, KernelOutcome::Faster, &KernelReport::outcome) != 0; }
};

/// The kernels in columns, with a last line for those that do not fit one screen.
std::vector<std::string> kernelTable(const std::vector<KernelReport>& kernels);

/// One line on where the program's time goes, then the kernels that cannot be tuned.
std::vector<std::string> profileSummary(const OptimizeReport& report);

/// The result on one screen. The lines hold users' text as it is, so escape them for where they go.
std::vector<std::string> optimizeSummary(const OptimizeReport& report);

} // namespace ndtune
