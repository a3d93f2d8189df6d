#pragma once

#include "engine/session/runnerexecutor.h"
#include "engine/session/session.h"
#include "engine/session/tableuse.h"

namespace ndtune {

class Journal;

/// Divides a problem into searches and makes them, on a runner that has the problem open.
class ProblemTuner {
public:
    /// `whole` spans all stages.
    ProblemTuner(RunnerClient& runner, TuningUnit whole, const TargetRequest& target, const TuneOptions& options,
                 const Table* table, RunObserver& observer, const std::stop_token& stop);

    std::vector<Preview> preview();
    std::vector<Run> tune(Journal* journal);

private:
    std::vector<TuningUnit> units() const;
    RunInfo describe(const TuningUnit& unit) const;
    void addSpace(const TuningUnit& unit, RunInfo& info);
    std::optional<Result> fromTable(const TuningUnit& unit, const RunInfo& info) const;
    Run tune(const TuningUnit& unit, Journal* journal);

    RunnerClient& m_runner;
    TuningUnit m_whole;
    const Problem& m_problem;
    TargetRequest m_target;
    TuneOptions m_options;
    const Table* m_table;
    bool m_forAcl;
    RunObserver& m_observer;
    const std::stop_token& m_stop;
    /// What the user has now. Its parameters follow each stage's winner.
    TableChoice m_current;
    std::vector<Values> m_listed; ///< the rows of the options' list of configurations
};

} // namespace ndtune
