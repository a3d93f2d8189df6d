#pragma once

#include "engine/program/kernelfreedom.h"
#include "engine/program/proposal.h"
#include "engine/program/sampling.h"
#include "engine/session/session.h"

#include <functional>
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
    std::optional<TunedRow> rowOf(const Configuration& configuration, bool withRule) const;
    /// Measures the configuration without its constants. With at least that speed-up, it gets a row that serves only by
    /// its rule, with `word` in its key.
    std::optional<TunedRow> rowForOtherInputs(Configuration configuration, double leastSpeedup, const char* word) const;
    /// Of the verified trials whose recipe passes the test. Null where there is none.
    const Trial* fastestTrial(const std::function<bool(const std::string& recipe)>& isWanted) const;
    /// A rewrite at the program's own local size holds wherever the program gives that size again.
    bool mayHaveRule(bool isRewritten) const { return freedom.ignoresGroup || (options.keepLocalSize && isRewritten); }
};

} // namespace ndtune
