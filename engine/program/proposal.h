#pragma once

#include "engine/program/optimizereport.h"
#include "engine/table/row.h"

#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// A row that was faster in the replay, or that keeps the program's own launch.
struct TunedRow {
    Row row;
    double speedup = 1;
    std::string change; ///< "64x4 in place of 32x8"; empty where it changes nothing
};

/// What came of tuning one sample.
struct SampleResult {
    KernelOutcome outcome = KernelOutcome::NoGain; ///< Pending where there is a gain to confirm
    std::string reason;                            ///< for any other outcome
    double seconds = 0;
    std::optional<TunedRow> best;
    std::optional<TunedRow> sizeOnly;     ///< to fall back on, where `best` is rewritten
    std::optional<TunedRow> anyArguments; ///< for other inputs, where `best` has arguments compiled in
    std::optional<TunedRow> anySize;      ///< for global sizes that the local size of those does not divide
};

/// One set of rows for a kernel, to be confirmed in the program.
struct Proposal {
    std::vector<Row> rows;
    std::string change;
    double expectedMs = 0; ///< of all the kernel's launches
};

} // namespace ndtune
