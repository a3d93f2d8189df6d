#pragma once

#include "engine/search/run.h"
#include "engine/session/session.h"
#include "engine/table/row.h"
#include "engine/table/sizerule.h"

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace ndtune {

/// How a configuration did against the problem's own launch.
enum class CheckResult { NotSlower, Slower, Wrong, Unknown };

/// Tries a local size at a global size that was not tuned.
using SizeChecker = std::function<CheckResult(const Size3& gws, const Size3& lws)>;

/// The rule for a row of a kernel that does not depend on its group. It reaches from a quarter of the row's global size
/// to four times as much along each axis, and over all of `seen`, which also gives its keys. It is checked at a smaller
/// size and at one that the row's size does not divide, and loses the part that is slower there. Nothing where a check
/// gave wrong output. `ownLws` is the size that the launch has without the row.
std::optional<SizeRule> checkedRule(const Row& row, const SizeRule& seen, const Size3& ownLws,
                                    const SizeChecker& check);

/// Measures a configuration of a finished search and the search's origin in turns, on other problems with the same
/// kernel, and checks the configuration's output. Calls throw Error and Stopped.
struct WinnerCheck {
    Session& session;
    const Run& run;
    const Configuration& winner;
    double timeoutSeconds;
    const std::stop_token& stop;

    CheckResult on(const TargetRequest& target, const Size3& lws) const;
    /// checkedRule, on copies of the run's captured problem that have fewer work-items.
    std::optional<SizeRule> ruleOfCapturedRow(const Row& row, const SizeRule& seen) const;
};

} // namespace ndtune
