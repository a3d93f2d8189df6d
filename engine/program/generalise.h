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

/// Measures the run's origin and the configuration in turns on another problem with the same kernel, and checks the
/// configuration's output. Throws Stopped.
CheckResult checkOnProblem(Session& session, const Run& run, const std::string& problemPath,
                           const Configuration& configuration, double timeoutSeconds, const std::stop_token& stop);

/// Tries a local size at a global size that was not tuned.
using SizeChecker = std::function<CheckResult(const Size3& gws, const Size3& lws)>;

/// The rule for a row of a kernel that does not depend on its group. It reaches from a quarter of the row's global size
/// to four times as much along each axis, and over all of `seen`, which also gives its keys. It is checked at a smaller
/// size and at one that the row's size does not divide, and loses the part that is slower there. Nothing where a check
/// gave wrong output. `step` is what the global size must be a multiple of.
std::optional<SizeRule> checkedRule(const Row& row, const SizeRule& seen, const Size3& step, const SizeChecker& check);

/// Writes a captured problem with fewer work-items beside the original. Its reference is its own baseline's output.
void writeSmallerProblem(const std::string& original, const std::string& path, const Size3& gws);

} // namespace ndtune
