#pragma once

#include "engine/program/kernelfreedom.h"
#include "engine/program/proposal.h"
#include "engine/program/sampling.h"
#include "engine/session/session.h"

#include <optional>
#include <stop_token>

namespace ndtune {

/// Turns the finished search of one sample into rows: checks its winner with other arguments and at other sizes, and
/// adds the rows to fall back on.
struct SampleRows {
    Session& session;
    const SampledKernel& kernel;
    const KernelSample& sample;
    const KernelFreedom& freedom;
    const TuneOptions& options; ///< of the search
    const Run& run;
    const std::stop_token& stop;

    /// Throws Error and Stopped.
    SampleResult result() const;

private:
    /// Nothing where it gives wrong output with other arguments.
    std::optional<TunedRow> rowOf(const Configuration& configuration, bool servesOtherInputs) const;
    const Trial* bestTrialWith(const std::string& recipe) const;
};

} // namespace ndtune
