#pragma once

#include "engine/base/error.h"
#include "engine/capture/observedrun.h"
#include "engine/program/optimizeobserver.h"
#include "engine/program/optimizeoptions.h"

#include <cstdint>
#include <stop_token>
#include <string>
#include <utility>

namespace ndtune {

/// The program failed, or launched nothing, in a run without the table.
class ProgramFailed : public Error {
public:
    ProgramFailed(const std::string& why, int status, std::string lastOutput)
        : Error(why), m_status(status), m_lastOutput(std::move(lastOutput))
    {
    }

    /// The program's own; 0 where it launched nothing.
    int status() const { return m_status; }
    const std::string& lastOutput() const { return m_lastOutput; }

private:
    int m_status;
    std::string m_lastOutput;
};

/// What the steps of `optimize` share.
struct ProgramJob {
    /// Past this many sizes of one kernel, the layer lists similar sizes together, so that its log stays small.
    static constexpr std::uint64_t listedSizes = 16;

    ProgramCommand command;
    OptimizeOptions options;
    OptimizeObserver& observer;
    std::stop_token stop;
    OutputCheck output; ///< of the runs so far

    /// One run without the table. Throws Stopped, ProgramFailed, or InputError where it did not write a file to check.
    ObservedRun run(LayerSettings settings) const;
};

} // namespace ndtune
