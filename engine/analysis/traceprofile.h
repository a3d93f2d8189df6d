#pragma once

#include "engine/analysis/trace.h"

#include <array>
#include <limits>
#include <optional>

// What a trace counted, for explaining a launch. It assumes that warps are filled along x first.

namespace ndtune {

/// In place of an offset, for a lane that takes no part in an access.
inline constexpr std::int64_t idleLane = std::numeric_limits<std::int64_t>::min();

/// Sums over the requests of one access. A request is one warp's execution of it.
struct RequestCounts {
    double requests = 0;
    double accesses = 0; ///< one for each lane of each request
    double sectors = 0;
    double lines = 0;
    double usedBytes = 0;     ///< distinct within each request
    double bankWays = 0;      ///< the most distinct words that one bank serves
    double leastBankWays = 0; ///< as if the words were spread evenly over the banks
    /// This access's share of the distinct sectors, lines and bytes that whole groups read or write in its buffer.
    double groupSectors = 0;
    double groupLines = 0;
    double groupBytes = 0;

    void add(const RequestCounts& other, double weight);
};

/// One access of the kernel's code to one buffer or array.
struct AccessSite {
    std::uint64_t id = 0; ///< the same in every trace of the kernel
    Place place;
    std::string buffer;
    std::uint64_t bufferBytes = 0;
    MemorySpace space = MemorySpace::Global;
    AccessKind kind = AccessKind::Load;
    std::uint32_t bytes = 0;
    bool addressFromData = false; ///< the addresses come from what the kernel loaded, and are irregular
    double perItem = 0;           ///< how often the launch's average work-item executes it
    RequestCounts counts;         ///< no requests where no whole warp was traced that far
    /// The usual distance in bytes to the same access of the next work-item along each axis, where there is one.
    std::array<std::optional<std::int64_t>, 3> steps;
    std::vector<std::int64_t> warpOffsets; ///< of one request, by lane
};

/// For the launch's average work-item.
struct WorkCounts {
    double instructions = 0; ///< an estimate of what a GPU's compiler would make of the operations
    double flops = 0;
    double doubleFlops = 0; ///< those of `flops` in double precision
    double barriers = 0;
};

struct Divergence {
    double share = 0; ///< of the lanes' time that they wait for others of their warp to take another path
    Place place;      ///< the branch that causes most of it
};

/// One execution of an access by the work-items along each axis from one work-item. Where a kernel does not use its
/// group, the sum of three distances predicts the address of any work-item, and so the requests of any local size.
struct AxisSample {
    std::size_t site = 0;
    std::int64_t origin = 0;                            ///< the first work-item's offset
    std::array<std::vector<std::int64_t>, 3> distances; ///< from `origin`, or idleLane; each begins with 0
};

struct AxisSamples {
    Size3 first{}; ///< the work-item that the samples start from, without the global offset
    std::vector<AxisSample> samples;
    std::array<double, 3> divergence{}; ///< Divergence::share of a warp that lies along each axis
};

struct TraceProfile {
    Trace trace;
    Place kernelPlace;
    std::uint64_t localBytes = 0; ///< for each group, arrays and arguments together
    bool hasBarriers = false;
    WorkCounts work;
    Divergence divergence;
    std::vector<AccessSite> sites; ///< in the order of their first execution
    AxisSamples axes;              ///< empty unless asked for, and where the addresses depend on the local size
};

} // namespace ndtune
