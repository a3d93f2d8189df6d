#pragma once

#include "engine/analysis/traceprofile.h"
#include "engine/explain/finding.h"
#include "engine/explain/roofline.h"
#include "engine/search/result.h"

namespace ndtune {

/// Accesses of one line to one buffer that behave alike. Averages are over the launch.
struct ExplainedAccess {
    Place place;
    std::string buffer;
    MemorySpace space = MemorySpace::Global;
    AccessKind kind = AccessKind::Load;
    std::uint32_t bytes = 0;
    double perItem = 0;               ///< executions
    std::optional<std::int64_t> step; ///< in bytes, between neighbours in a warp; absent where it is irregular
    double sectorsPerRequest = 0;     ///< 0, like the three below, where no whole warp was traced that far
    double usedShare = 0;             ///< of the bytes in those sectors
    double reuse = 0;                 ///< how often a group accesses each byte of the buffer that it accesses at all
    double bankWays = 0;
    double leastBankWays = 0;
    /// The first byte that each lane of one warp touches, or idleLane. Each touches `bytes`.
    std::vector<std::int64_t> warpOffsets;
};

using Figure = ExplainedSize::Figure;

/// Why one launch takes the time that it does.
struct Explanation {
    Size3 lws{};       ///< as asked for
    LaunchShape shape; ///< for the driver's choice, with the size that is assumed for it
    DeviceModel device;
    KernelInfo kernel;
    bool isTraced = false;
    std::string limitation; ///< why there is no trace, or what it could not see, as a clause

    std::vector<ExplainedAccess> accesses; ///< by line; private arrays only where they cannot stay in registers
    std::vector<Hazard> hazards;
    double divergence = 0;
    Roofline roofline;
    double measuredMs = 0;               ///< 0 where unknown
    double predictedMs = 0;              ///< 0 without a trace. For a generic GPU only its ratios mean something.
    ModelTimes parts;                    ///< of that
    std::vector<KernelFinding> findings; ///< at most three, the costliest first

    /// Those that apply to this device and kernel, in the order to show them. Shares are in per cent.
    std::vector<Figure> figures() const;
};

/// Where the model's ratio of the two times is far from the measured one, a finding that says so.
std::optional<KernelFinding> unexplainedDifference(const Explanation& baseline, const Explanation& other);

/// What a journal keeps.
ExplainedSize journalled(const Configuration& configuration, const Explanation& explanation);

} // namespace ndtune
