#pragma once

#include "engine/program/kernelfreedom.h"
#include "engine/program/proposal.h"
#include "engine/program/sampling.h"
#include "engine/program/searchbudget.h"
#include "engine/program/workfolder.h"
#include "engine/session/session.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// What tuning one kernel gave.
struct TunedKernel {
    std::vector<Proposal> proposals; ///< the most promising first
    KernelOutcome outcome = KernelOutcome::Pending;
    std::string reason; ///< where there is no proposal
};

/// Tunes one kernel's samples on the device that ran them, and gives each winner a rule for other sizes.
class KernelTuner {
public:
    /// Analyses the kernel. All arguments must outlive this. Throws Error and Stopped.
    KernelTuner(const ProgramJob& job, const WorkFolder& folder, Session& session, const SampledKernel& kernel);

    /// Where nothing about the kernel may be changed.
    std::optional<std::string> whyOutOfReach() const;

    /// `announce` hears Tune before each search and Generalise after it. Throws Stopped, after which the folder holds
    /// what a new attempt resumes from.
    TunedKernel tune(SearchBudget& budget, const std::function<void(OptimizeStep)>& announce);

private:
    TuneOptions searchOptions(const KernelSample& sample) const;
    /// Nothing where no time is left.
    std::optional<SampleResult> tuneSample(const KernelSample& sample, SearchBudget& budget,
                                           const std::function<void(OptimizeStep)>& announce);

    const ProgramJob& m_job;
    const WorkFolder& m_folder;
    Session& m_session;
    const SampledKernel& m_kernel;
    KernelFreedom m_freedom;
    bool m_keepsLocalSize = false;
    std::vector<RewriteKind> m_rewrites;
};

} // namespace ndtune
