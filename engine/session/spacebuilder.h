#pragma once

#include "engine/session/tuningunit.h"
#include "engine/space/localsizes.h"

#include <stop_token>

namespace ndtune {

struct SpaceOptions {
    LocalSizeOptions localSizes;
    bool mayExceedKernelLimit = true;
    bool keepsOwnSizes = false; ///< each stage stays at the size that it has without tuning
    Slots varied = slots::none; ///< the parameters to search; the others keep the baseline's values
    std::vector<Values> listed; ///< where there are any, just these combinations of them
};

/// Sets `info.space` and `info.exclusions`: the legal parameters, each with the legal sizes of the free stages.
/// `facts` are those of the baseline's build. Throws InputError where the constraints leave nothing.
void buildSpace(const TuningUnit& unit, const std::vector<StageFacts>& facts, const SpaceOptions& options,
                RunInfo& info, const std::stop_token& stop);

} // namespace ndtune
