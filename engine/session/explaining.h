#pragma once

#include "engine/explain/explanation.h"
#include "engine/session/session.h"

namespace ndtune {

struct ExplainOptions {
    enum class Timing {
        WhereQuick, ///< unless the buffers are very large, or the model expects a long launch
        Always,
        Never,
    };

    std::vector<Size3> sizes;           ///< empty for the baseline and the winner
    std::optional<std::uint32_t> lanes; ///< models a generic GPU, and then builds and times nothing
    std::vector<std::string> stages;    ///< only these; empty for all
    Timing timing = Timing::WhereQuick;
    bool measurePeaksAgain = false;
    double timeoutSeconds = 10;
    std::optional<AclRelease> aclRelease;
};

struct ExplainedKernel {
    enum class Role { Baseline, Winner, Asked };
    struct Size {
        Role role = Role::Baseline;
        Values parameters;
        Explanation explanation;
        std::string whyNotTimed;                  ///< a clause; empty where it was, or was not to be
        std::optional<KernelFinding> unexplained; ///< about its difference from the baseline
    };

    std::string key;
    std::string kernel;
    std::optional<bool> dependsOnGroup;
    std::string whyNoPeaks;  ///< where measuring them failed
    std::vector<Size> sizes; ///< the baseline first, except beside sizes that are asked of a generic GPU
};

/// One for each stage of a problem. The baseline is the problem's own size. The winner is that of the latest of `runs`
/// with the stage's key, or else the table's row. Throws as the session's calls do.
std::vector<ExplainedKernel> explainTarget(Session& session, const TargetRequest& target, const ExplainOptions& options,
                                           const Table* table, const std::vector<Run>& runs,
                                           const std::stop_token& stop);

/// A finished run with the times that it measured, on no device. Throws InputError and Stopped.
ExplainedKernel explainRun(const Run& run, const ExplainOptions& options, const std::stop_token& stop);

} // namespace ndtune
