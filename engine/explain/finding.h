#pragma once

#include "engine/base/place.h"
#include "engine/base/size3.h"

#include <optional>
#include <string>

namespace ndtune {

enum class FindingKind {
    AtCeiling, ///< measured close to the device's peak
    LaunchOverhead,
    StridedAccess,
    ScatteredAccess, ///< addresses come from data
    RepeatedLoads,
    BankConflict,
    AtomicContention,
    PrivateArray, ///< it cannot stay in registers
    Spills,
    Divergence,
    IdleLanes,
    SmallGroups,
    LowOccupancy,
    FewGroups,
    FewWorkItems,
    MemoryBound, ///< nothing is wasted
    ComputeBound,
    Unexplained, ///< the model does not account for a measured difference
};

/// "at_ceiling", "strided_access" and so on.
std::string toString(FindingKind kind);

/// Something that costs a launch time.
struct KernelFinding {
    FindingKind kind = FindingKind::Unexplained;
    Place place;      ///< the kernel's own line, where it concerns no other
    std::string text; ///< the cause with its line, and then the next step
    double gain = 1;  ///< how many times faster the model's launch is without it
    /// What to try, as `ndtune rewrite --with` takes it, such as "reorder=y,x,z". Empty where no rewrite applies.
    std::string rewrite;
    std::optional<Size3> lws; ///< a local size that avoids it
};

} // namespace ndtune
