#pragma once

#include "engine/base/aclrelease.h"
#include "engine/space/launchrules.h"
#include "engine/space/mode.h"
#include "engine/space/space.h"

#include <optional>
#include <vector>

namespace ndtune {

struct LocalSizeOptions {
    Mode mode = Mode::Auto;
    std::optional<AclRelease> aclRelease; ///< the newest rules when absent
    bool wbsm = false;                    ///< search the batch size modifier too
};

struct LocalSizes {
    std::vector<Configuration> legal; ///< without the driver's choice; in ACL's order for its modes
    std::vector<Exclusion> excluded;
};

/// The candidates of a mode that pass ACL's filters, in its modes, and the launch rules.
LocalSizes listLocalSizes(const LaunchRules& rules, const LocalSizeOptions& options);

} // namespace ndtune
