#pragma once

#include "engine/explain/explanation.h"
#include "engine/explain/timemodel.h"

#include <functional>

namespace ndtune {

/// What findings are made from.
struct Evidence {
    const Explanation& explanation;
    const Workload& workload;
    std::vector<std::array<std::optional<std::int64_t>, 3>> steps; ///< by site and axis
    /// The size that the model likes best, where the kernel allows any and that one is clearly faster.
    std::optional<Size3> betterSize;
    std::vector<RequestCounts> betterCounts;
};

/// A finding whose cost is yet to be worked out, from the launch as it would be without it.
struct Cause {
    KernelFinding finding;
    Workload without;
};

/// Strides, gathers, repeated loads, bank conflicts, atomics and private arrays.
std::vector<Cause> memoryCauses(const Evidence& evidence);
/// Divergence, spills, and how the groups fill the device.
std::vector<Cause> launchCauses(const Evidence& evidence);

/// Of the accesses whose addresses come from data, or of the others.
std::optional<Cause> strideCause(const Evidence& evidence, bool fromData);

/// Changes one site of a workload, and returns false where the cause does not apply to it.
using SiteCure = std::function<bool(const AccessSite&, std::size_t, Workload&)>;

struct CuredSites {
    Workload without;
    std::size_t costliest = 0;
};

/// Nothing where the cure applies to no site.
std::optional<CuredSites> cureSites(const Evidence& evidence, const SiteCure& cure);

/// "Line 7 reads 'in'".
std::string accessText(const AccessSite& site);

/// The axis along which a group's neighbouring work-items lie.
std::size_t warpAxis(const Size3& lws);

/// "2 KiB", "12 bytes".
std::string distanceText(std::int64_t bytes);

} // namespace ndtune
