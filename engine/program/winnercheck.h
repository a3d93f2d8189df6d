#pragma once

#include "engine/program/generalise.h"
#include "engine/search/run.h"
#include "engine/session/session.h"

#include <optional>
#include <stop_token>

namespace ndtune {

/// Measures a configuration and a finished search's origin in turns, on problems with that search's kernel, and checks
/// the configuration's output. Calls throw Error and Stopped.
struct WinnerCheck {
    struct Measured {
        CheckResult result = CheckResult::Unknown;
        double speedup = 0; ///< 0 where it did not run or gave wrong output
    };

    Session& session;
    const Run& run;
    const Configuration& winner;
    double timeoutSeconds;
    const std::stop_token& stop;

    Measured on(const TargetRequest& target, const Size3& lws) const;
    /// checkedRule, on copies of the run's captured problem that have fewer work-items.
    std::optional<SizeRule> ruleOfCapturedRow(const Row& row, const SizeRule& seen) const;
};

} // namespace ndtune
