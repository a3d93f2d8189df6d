#pragma once

#include "engine/base/aclrelease.h"
#include "engine/embed/queueexecutor.h"
#include "engine/table/row.h"

namespace ndtune::embed {

struct QueueSearch {
    std::string key;
    DeviceInfo device;
    Tuner::Local hint{};
    Tuner::Options options;
    std::optional<AclRelease> release;
};

/// Searches on the application's own memory, and leaves its outputs as they were. With no gain the row holds the hint.
/// Throws Error where the search fails, and RestoreFailed or CallbackThrew.
Row searchOnQueue(const QueueSearch& request, cl_command_queue queue, const Tuner::Callback& callback);

/// A size that divides the global one and fills the device's SIMD lanes, or else the driver's choice.
Size3 heuristicSize(const DeviceInfo& device, const KernelInfo& kernel, const Size3& gws);

} // namespace ndtune::embed
