#pragma once

#include "engine/base/stopwatch.h"
#include "engine/capture/pairedruns.h"
#include "engine/program/kerneltrial.h"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// Tries rows in the program itself, and keeps those with which their kernel is faster and the output is the same.
class Confirmation {
public:
    /// `trialPath` is a file for the tables under test. `kernels` has every kernel, with rows or not, and must outlive
    /// this.
    Confirmation(ProgramJob& job, Table table, std::string trialPath, std::vector<KernelTrial>& kernels);

    /// Returns the comparison of the table that the kernels now give. `updated` hears when their reports have changed.
    /// Throws Stopped and ProgramFailed.
    Comparison run(const std::function<void()>& updated);

private:
    using Kernels = std::vector<KernelTrial*>;

    PairedRuns runsWith(const Kernels& kernels);
    bool needsAnotherPair(const PairedRuns& runs, double seconds) const;
    std::optional<std::string> faultIn(PairedRuns& runs);
    bool dropFaulty(const Kernels& suspects);
    bool dropSlow(const PairedRuns& runs);

    ProgramJob& m_job;
    Table m_table;
    std::string m_trialPath;
    std::vector<KernelTrial>& m_kernels;
    std::size_t m_runCount = 0;
    Stopwatch m_watch;
};

} // namespace ndtune
