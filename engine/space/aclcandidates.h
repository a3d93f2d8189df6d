#pragma once

#include "engine/base/aclrelease.h"
#include "engine/space/configuration.h"
#include "engine/space/mode.h"

#include <optional>
#include <vector>

namespace ndtune {

/// The largest size on each axis that any of ACL's lists holds.
inline constexpr Size3 aclAxisLimits{64, 32, 32};

/// The list that ACL's tuner walks in one of its modes, before any filter: x changes fastest, then y, z and the batch
/// size modifier. Without a release, the newest rules hold.
std::vector<Configuration> aclCandidates(const Size3& gws, Mode mode, const std::optional<AclRelease>& release,
                                         bool wbsm);

/// Whether the release's tuner knows the work-group batch size modifier.
bool aclTunesWbsm(const std::optional<AclRelease>& release);

} // namespace ndtune
