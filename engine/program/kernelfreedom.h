#pragma once

#include "engine/base/device.h"
#include "engine/search/runinfo.h"

#include <cstddef>
#include <stop_token>
#include <string>

namespace ndtune {

/// What the analyser says may be changed about a kernel's launches.
struct KernelFreedom {
    bool isAnalysed = false;
    bool ignoresGroup = false; ///< proved: no local size can change its result
    bool requiresSize = false; ///< it has reqd_work_group_size
    std::string why;           ///< where it does not ignore its group, as a clause
};

/// Of one stage of a problem. Throws InputError and Stopped.
KernelFreedom kernelFreedom(const TargetRequest& target, std::size_t stage, const DeviceInfo& device,
                            const std::stop_token& stop);

} // namespace ndtune
