#pragma once

#include "engine/capture/programrun.h"
#include "engine/cli/command.h"

namespace ndtune {

struct OptimizeReport;

/// What 'capture', 'apply' and 'optimize' share: the user's program, what to keep of it, and where the report goes.
struct ProgramOptions {
    std::vector<std::string> program;
    std::string out, maxBytes, report;
    std::vector<std::string> kernels;
    bool json = false;

    /// All but --out, which each command explains in its own words.
    void addTo(Command command);
    /// Throws InputError.
    CaptureOptions captureOptions() const;

    /// Has `work` run the program, delivers the report, and returns the exit status.
    int run(const std::function<ProgramRun(const ProgramCommand&)>& work) const;
    int run(const std::function<Comparison(const ProgramCommand&)>& work) const;
    int run(const std::function<OptimizeReport(const ProgramCommand&)>& work) const;
};

/// The value of --runs. Throws InputError.
unsigned checkedRunCount(std::uint64_t runs);

/// Throws InputError where there is no place for the file.
void requireFolderOf(const std::string& file);

/// To standard error, since standard output is the program's.
void printOutcome(const ProgramRun& run, const std::vector<std::string>& summary);

} // namespace ndtune
