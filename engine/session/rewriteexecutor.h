#pragma once

#include "engine/problem/rewrittenstages.h"
#include "engine/remote/runnerclient.h"
#include "engine/search/executor.h"
#include "engine/session/rewritestage.h"

namespace ndtune {

/// Launches a stage's kernel, or the rewrite of it that a configuration names, and checks each against the output of
/// the original. The runner has its own problem back when this goes.
class RewriteExecutor : public Executor {
public:
    /// `reference` is a configuration of the original.
    RewriteExecutor(RunnerClient& runner, RewritableStage stage, Configuration reference, bool exact,
                    double timeoutSeconds);
    ~RewriteExecutor() override;

    const RewritableStage& stage() const { return m_stage; }
    /// Made once for each recipe. Throws RewriteRefused and InputError.
    const RewrittenKernel& kernelFor(const std::string& recipe);

    void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) override;
    ExecutorTraits traits() const override { return m_runner.traits(); }
    std::vector<BufferStates> inspect(const Configuration& configuration, const std::stop_token& stop);
    /// What the driver says of a rewritten kernel that has been launched.
    KernelInfo kernelInfo(const Configuration& configuration, const std::stop_token& stop);

private:
    std::size_t numberOf(const std::string& recipe);
    void open();
    Configuration forRunner(const Configuration& configuration);

    RunnerClient& m_runner;
    RewritableStage m_stage;
    OpenProblem m_original;
    Configuration m_reference;
    bool m_exact;
    double m_timeoutSeconds;
    RewrittenKernels m_kernels;
    std::size_t m_openCount = 0; ///< of the kernels, those that the runner's problem has
    std::shared_ptr<const Problem> m_problem;
    message::Selection m_selection;
};

/// For launching configurations of a finished run again. Null where none of them names a rewrite. Throws AnalyserError.
std::unique_ptr<RewriteExecutor> rewriteExecutorFor(const std::vector<Configuration>& configurations,
                                                    RunnerClient& runner, const TuningUnit& unit,
                                                    const Configuration& origin, double timeoutSeconds,
                                                    const std::stop_token& stop);

} // namespace ndtune
