#include "engine/explain/findings.h"

#include "engine/base/format.h"

#include <algorithm>
#include <array>
#include <functional>

namespace ndtune {

namespace {

constexpr std::size_t maxFindings = 3;
/// These are worth naming even where they cost little at this size.
constexpr std::array wasteInCode{FindingKind::StridedAccess,    FindingKind::ScatteredAccess, FindingKind::BankConflict,
                                 FindingKind::AtomicContention, FindingKind::PrivateArray,    FindingKind::Divergence};

std::optional<KernelFinding> ceilingFinding(const Explanation& explanation, const ModelTimes& times,
                                            const Place& kernel)
{

    const Roofline& roofline = explanation.roofline;
    const DevicePeaks& peaks = explanation.device.peaks;
    const double ms = explanation.measuredMs > 0 ? explanation.measuredMs : times.total();
    if (explanation.device.hasMeasuredPeaks && peaks.launchMs > 0.7 * ms)
        return KernelFinding{FindingKind::LaunchOverhead, kernel,
                             formatText("An empty launch takes {}, which is most of this one: no size will help much. "
                                        "Give the launch more work, or merge it with another.",
                                        formatMilliseconds(peaks.launchMs))};
    // Far above a peak, either it was measured on a busy machine or the compiler has dropped work.
    const auto isNearPeak = [](double share) { return share >= 0.85 && share < 1.6; };
    if (isNearPeak(roofline.shareOfCopy()))
        return KernelFinding{FindingKind::AtCeiling, kernel,
                             formatText("At {:.0f}% of a copy: no size will help. Only moving fewer bytes will, with "
                                        "narrower types or by merging it with a neighbouring kernel.",
                                        100 * roofline.shareOfCopy())};
    if (isNearPeak(roofline.shareOfArithmetic()))
        return KernelFinding{
            FindingKind::AtCeiling, kernel,
            formatText("At {:.0f}% of the peak of arithmetic: no size will help. Only fewer operations will.",
                       100 * roofline.shareOfArithmetic())};
    return std::nullopt;
}

KernelFinding boundFinding(const Workload& workload, const ModelTimes& times)
{
    const Place& kernel = workload.profile->kernelPlace;
    if (times.instructions + times.firstCache > times.memory + times.sharedCache)
        return {FindingKind::ComputeBound, kernel,
                formatText("The model finds little waste: the kernel on line {} spends its time on about {:.0f} "
                           "instructions for each work-item. To go faster it must do fewer.",
                           kernel.line, workload.profile->work.instructions)};
    return {
        FindingKind::MemoryBound, kernel,
        formatText("The model finds little waste: the kernel on line {} spends its time moving memory. To go faster "
                   "it must move fewer bytes.",
                   kernel.line)};
}

} // namespace

std::vector<KernelFinding> rankedFindings(const Evidence& evidence)
{
    constexpr double leastGain = 1.05;
    constexpr double leastSaving = 0.05;
    constexpr double leastSavingAlone = 0.002;
    const DeviceModel& device = evidence.explanation.device;
    const ModelTimes now = modelTimes(device, evidence.workload);
    std::vector<Cause> causes = memoryCauses(evidence);
    std::ranges::move(launchCauses(evidence), std::back_inserter(causes));

    // A cause that another limit hides gains nothing alone. Its share of all parts' work then ranks it.
    std::vector<std::pair<double, KernelFinding>> ranked;
    std::pair<double, KernelFinding> minor{leastSavingAlone, {}};
    for (Cause& cause : causes) {
        const ModelTimes then = modelTimes(device, cause.without);
        cause.finding.gain = now.total() / then.total();
        const double saving = 1 - then.sum() / now.sum();
        const bool isInCode = std::ranges::count(wasteInCode, cause.finding.kind) > 0;
        if (cause.finding.gain < leastGain)
            cause.finding.text += " The model expects little gain from that alone.";
        if (cause.finding.gain >= leastGain || (isInCode && saving >= leastSaving))
            ranked.emplace_back(cause.finding.gain + saving, std::move(cause.finding));
        else if (isInCode && saving > minor.first)
            minor = {saving, std::move(cause.finding)};
    }
    if (ranked.empty() && !minor.second.text.empty())
        ranked.push_back(std::move(minor));
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });

    const Place& kernel = evidence.workload.profile->kernelPlace;
    if (auto ceiling = ceilingFinding(evidence.explanation, now, kernel)) {
        // Whatever else the model sees, the measurement shows it to be worth little.
        if (ceiling->kind == FindingKind::AtCeiling)
            return {*ceiling};
        ranked.insert(ranked.begin(), {0, *ceiling});
    }
    std::vector<KernelFinding> findings;
    for (std::size_t index = 0; index < std::min(ranked.size(), maxFindings); ++index)
        findings.push_back(std::move(ranked[index].second));
    if (findings.empty())
        findings.push_back(boundFinding(evidence.workload, now));
    return findings;
}

} // namespace ndtune
