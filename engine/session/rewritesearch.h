#pragma once

#include "engine/base/stopwatch.h"
#include "engine/remote/runnerclient.h"
#include "engine/session/session.h"
#include "engine/session/tuningunit.h"
#include "engine/table/row.h"

namespace ndtune {

class Journal;

/// The search of rewrites, which follows that of a stage's local size and parameters. It does nothing unless the
/// options ask for rewrites, or the table's row has one, which is then tried again.
class RewriteStep {
public:
    /// `row` may be null.
    RewriteStep(const TuningUnit& unit, const TuneOptions& options, const Row* row);

    /// Leaves the first search a part of the budget. Where the options give a recipe, throws Error if it is refused.
    void prepare(RunInfo& info, const std::stop_token& stop) const;

    /// Adds its launches to the finished run, and makes a rewritten kernel the winner where that beats the original at
    /// its best size. Where the options give a recipe, throws Error if its output is wrong. `journal` may be null.
    void search(Run& run, RunnerClient& runner, Journal* journal, RunObserver& observer,
                const std::stop_token& stop) const;

private:
    bool isWanted() const { return m_options.rewrite.any() || !m_known.empty(); }
    bool isForced() const { return !m_options.rewrite.recipe.empty(); }
    std::vector<Measurement> rewrite(Run& run, RunnerClient& runner, RewriteOutcome& outcome, RunObserver& observer,
                                     const std::stop_token& stop) const;

    const TuningUnit& m_unit;
    const TuneOptions& m_options;
    std::string m_known; ///< the row's recipe
    Stopwatch m_clock;
};

} // namespace ndtune
