#pragma once

#include "engine/problem/survey.h"
#include "engine/search/result.h"
#include "engine/session/unitanalysis.h"

#include <functional>

namespace ndtune {

/// Makes a probe's launches with the baseline, and gives its counts. Zeros where they fail.
using Prober = std::function<std::vector<std::uint64_t>(Probe, const std::vector<std::uint64_t>& memory)>;

/// A buffer's survey, with what the kernel's source and the probes add.
struct UsedBuffer : BufferSurvey {
    const MemorySpec* spec = nullptr;
    bool isRead = true;         ///< or may be, where the source cannot be read
    bool isKnownOutput = false; ///< the source has a store to it
    bool hasReference = false;  ///< a file or a formula
    std::uint64_t written = 0;  ///< changed, or overwritten with what was there

    bool isInput() const { return isRead && written == 0 && !isKnownOutput; }
    bool isWritten() const { return written > 0; }
};

/// What the device and the analyser tell of the baseline's launch, for the checks of its work.
struct SurveyedWork {
    using Test = std::function<bool(const UsedBuffer&)>;

    /// Throws Stopped.
    SurveyedWork(UnitAnalysis& unitAnalysis, const Configuration& launched, const LaunchSurvey& found, bool captured,
                 const Prober& prober);

    UnitAnalysis& analysis;
    const Configuration& baseline;
    const LaunchSurvey& survey;
    bool isCaptured;
    const Prober& probe;
    std::vector<UnitLaunch> launches;
    std::vector<UsedBuffer> buffers; ///< without the flags of stages that repeat

    /// Over the buffers that pass the test, or all.
    double total(std::uint64_t UsedBuffer::* count, const Test& test = {}) const;
    /// "'a', 'b'".
    std::string names(const Test& test) const;
    /// Whether the problem, or the program that it was captured from, vouches for however little is written.
    bool mayBeSparse() const;
    /// As suspectArguments.
    std::string suspects(Reason reason) const;
};

} // namespace ndtune
