#include "engine/explain/explanation.h"

#include "engine/base/format.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ndtune {

namespace {

/// Over the accesses of one address space, each weighed by how often it runs and by `weight`.
template <typename Weight>
double meanOver(const std::vector<ExplainedAccess>& accesses, MemorySpace space, double ExplainedAccess::* figure,
                Weight weight)
{
    double sum = 0;
    double total = 0;
    for (const ExplainedAccess& access : accesses) {
        if ((access.space == MemorySpace::Constant ? MemorySpace::Global : access.space) != space ||
            access.*figure == 0)
            continue;
        sum += access.perItem * weight(access) * access.*figure;
        total += access.perItem * weight(access);
    }
    return total > 0 ? sum / total : 0;
}

} // namespace

std::string toString(FindingKind kind)
{
    return std::array{"at_ceiling",    "launch_overhead",   "strided_access", "scattered_access", "repeated_loads",
                      "bank_conflict", "atomic_contention", "private_array",  "spills",           "divergence",
                      "idle_lanes",    "small_groups",      "low_occupancy",  "few_groups",       "few_work_items",
                      "memory_bound",  "compute_bound",     "unexplained"}
        .at(static_cast<std::size_t>(kind));
}

std::vector<Figure> Explanation::figures() const
{
    const bool cpu = device.isCpu();
    const bool real = device.kind != DeviceModel::Kind::GenericGpu;
    std::vector<Figure> all;
    const auto add = [&](bool applies, const char* name, const char* label, double value, const char* unit = "",
                         bool modelled = true) {
        if (applies)
            all.push_back({name, label, value, unit, modelled});
    };
    const auto evenly = [](const ExplainedAccess&) { return 1.0; };
    const auto bySectors = [](const ExplainedAccess& access) { return access.sectorsPerRequest; };
    const auto ofLoads = [](const ExplainedAccess& access) { return access.kind == AccessKind::Load ? 1.0 : 0.0; };
    const double sectors = meanOver(accesses, MemorySpace::Global, &ExplainedAccess::sectorsPerRequest, evenly);
    const double used = meanOver(accesses, MemorySpace::Global, &ExplainedAccess::usedShare, bySectors);
    const double reuse = meanOver(accesses, MemorySpace::Global, &ExplainedAccess::reuse, ofLoads);
    const double ways = meanOver(accesses, MemorySpace::Local, &ExplainedAccess::bankWays, evenly);
    const double share = std::max(roofline.shareOfCopy(), roofline.shareOfArithmetic());

    add(measuredMs > 0, "time_ms", "Time", measuredMs, "ms", false);
    add(roofline.gbPerSecond > 0, "gb_per_s", "Memory", roofline.gbPerSecond, "GB/s", false);
    add(roofline.gflopsPerSecond > 0, "gflop_per_s", "Arithmetic", roofline.gflopsPerSecond, "GFLOP/s", false);
    add(share > 0, "share_of_peak", "Of peak", 100 * share, "%", false);
    add(predictedMs > 0 && real, "predicted_ms", "Predicted time", predictedMs, "ms");
    add(sectors > 0, "sectors_per_request", cpu ? "Cache lines a vector" : "Sectors a request", sectors);
    add(sectors > 0, "bytes_used", "Bytes used", 100 * used, "%");
    add(reuse > 0, "reuse", "Reuse in a group", reuse, "x");
    add(ways > 0 && !cpu, "bank_ways", "Bank ways", ways);
    add(true, "idle_lanes", "Idle lanes", 100 * shape.idleLanes, "%");
    add(isTraced, "divergence", "Divergence", 100 * divergence, "%");
    add(shape.occupancy > 0, "occupancy", "Occupancy", 100 * shape.occupancy, "%");
    add(kernel.registers > 0, "registers", "Registers", static_cast<double>(kernel.registers), "", false);
    add(kernel.registers > 0 || kernel.spilledBytes > 0, "spilled_bytes", "Spills",
        static_cast<double>(kernel.spilledBytes), "B", false);
    add(shape.localBytes > 0, "local_bytes", "Local memory", static_cast<double>(shape.localBytes), "B", false);
    add(real, "groups_per_unit", cpu ? "Groups a core" : "Groups a unit", shape.groupsPerUnit);
    add(real && shape.occupancy > 0, "waves", "Waves", shape.waves);
    add(real, "tail", "Tail", 100 * shape.tail, "%");
    add(real, "group_starts_ms", "Starting groups", shape.groups * device.peaks.groupMs, "ms");
    return all;
}

std::optional<KernelFinding> unexplainedDifference(const Explanation& baseline, const Explanation& other)
{
    constexpr double leastDifference = 1.15;
    if (baseline.measuredMs <= 0 || other.measuredMs <= 0 || baseline.predictedMs <= 0 || other.predictedMs <= 0)
        return std::nullopt;
    const double measured = baseline.measuredMs / other.measuredMs;
    const double predicted = baseline.predictedMs / other.predictedMs;
    // In logarithms, it accounts for a difference if it gives from half to twice as much.
    const double error = std::abs(std::log(predicted / measured));
    if (error < std::log(leastDifference) ||
        error < std::max(std::abs(std::log(measured)), std::abs(std::log(predicted))) / 2)
        return std::nullopt;
    const auto worded = [](double ratio) {
        return formatText("{:.2f}x {}", std::max(ratio, 1 / ratio), ratio >= 1 ? "faster" : "slower");
    };
    const std::string assumption =
        baseline.lws == driverChoice ? formatText(", taking the driver's choice to be {}", toString(baseline.shape.lws))
                                     : "";
    return KernelFinding{.kind = FindingKind::Unexplained,
                         .text =
                             formatText("The model does not account for the difference: {} measures {} than the "
                                        "baseline, and the model has it {}{}.",
                                        toString(other.shape.lws), worded(measured), worded(predicted), assumption)};
}

ExplainedSize journalled(const Configuration& configuration, const Explanation& explanation)
{
    ExplainedSize kept{configuration, explanation.figures()};
    for (const KernelFinding& finding : explanation.findings)
        kept.findings.push_back({toString(finding.kind), finding.place.file, finding.place.line, finding.text});
    return kept;
}

} // namespace ndtune
