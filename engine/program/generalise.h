#pragma once

#include "engine/table/row.h"
#include "engine/table/sizerule.h"

#include <functional>
#include <optional>

namespace ndtune {

/// How a configuration did against the problem's own launch.
enum class CheckResult { NotSlower, Slower, Wrong, Unknown };

/// Tries a local size at a global size that was not tuned.
using SizeChecker = std::function<CheckResult(const Size3& gws, const Size3& lws)>;

/// The rule for a row of a kernel that does not depend on its group. It reaches from a quarter of the row's global size
/// to four times as much along each axis, and over all of `seen`, which also gives its keys. It is checked at smaller
/// sizes and at one that the row's size does not divide, and loses the part that is slower there. Nothing where a check
/// gave wrong output. `ownLws` is the size that the launch has without the row.
std::optional<SizeRule> checkedRule(const Row& row, const SizeRule& seen, const Size3& ownLws,
                                    const SizeChecker& check);

/// The rule of a row that was measured at `measured`, ending halfway to a global size at which the row did harm.
SizeRule ruleWithout(SizeRule rule, const Size3& measured, const Size3& harmed);

} // namespace ndtune
