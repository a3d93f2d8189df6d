#include "engine/session/safebaseline.h"

#include "engine/base/format.h"
#include "engine/problem/plan.h"
#include "engine/space/localsizes.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// The usual sizes of fixed local arrays, in work-items.
constexpr std::array usualGroups{256.0, 64.0, 16.0};

/// The legal sizes nearest to those, as square as the launch allows.
std::vector<Configuration> usualConfigurations(const RunInfo& info)
{
    const auto legal = listLocalSizes(info.rules, {}).legal;
    std::vector<Configuration> usual;
    for (const double items : usualGroups) {
        const auto distance = [&](const Configuration& size) {
            const double side = info.rules.gws[1] > 1 ? std::sqrt(items) : items;
            const auto off = [](std::uint64_t have, double want) {
                return std::abs(std::log(static_cast<double>(have) / want));
            };
            return off(size.lws[0], side) + off(size.lws[1], items / side) + off(size.lws[2], 1);
        };
        if (const auto nearest = std::ranges::min_element(legal, {}, distance); nearest != legal.end())
            usual.push_back({nearest->lws, 0, info.origin.parameters});
    }
    return usual;
}

/// The origin at the size that the kernel's source seems to be written for, if the launch allows that size.
std::optional<Configuration> impliedConfiguration(UnitAnalysis& analysis, const RunInfo& info)
{
    const TuningUnit& unit = analysis.unit();
    const auto free = freeStages(*unit.problem, unit.scope);
    const KernelFacts* facts = free.empty() ? nullptr : analysis.facts(free.front(), unit.parametersOf(info.origin));
    if (facts == nullptr || facts->impliedSize == Size3{})
        return std::nullopt;
    Configuration implied = info.origin;
    std::ranges::transform(facts->impliedSize, implied.lws.begin(),
                           [](std::uint64_t size) { return std::max<std::uint64_t>(size, 1); });
    return whyIllegal(info.rules, implied.lws) ? std::nullopt : std::optional(implied);
}

} // namespace

bool namesItsSizes(UnitAnalysis& analysis, const RunInfo& info)
{
    const TuningUnit& unit = analysis.unit();
    const Variables variables = unit.problem->variables(unit.device, info.origin.parameters);
    return std::ranges::all_of(unit.stageLaunches(info.origin), [&](const UnitLaunch& launch) {
        const StageSpec& stage = unit.problem->stages[launch.stage];
        if (!stage.isFree() || evaluateSize(stage.defaultLocal, variables, 0) != driverChoice ||
            (unit.keyOf(launch.stage) == info.leadKey && info.kernelInfo.requiredSize != driverChoice))
            return true;
        const KernelFacts* facts = analysis.facts(launch.stage, launch.parameters);
        return facts != nullptr && (facts->requiredSize != driverChoice || !facts->dependsOnGroup());
    });
}

std::optional<Configuration> likeliestToDisagree(UnitAnalysis& analysis, const RunInfo& info)
{
    if (analysis.dependsOnGroup(info.origin.parameters) != true)
        return std::nullopt;
    if (auto implied = impliedConfiguration(analysis, info); implied && implied != info.origin)
        return implied;
    const std::vector<Configuration> usual = usualConfigurations(info);
    if (usual.empty())
        return std::nullopt;
    return usual.back();
}

std::vector<std::string> avoidHazardousBaseline(UnitAnalysis& analysis, HazardCheck& hazards, RunInfo& info)
{
    std::vector<std::string> warnings;
    const auto inOrigin = namesItsSizes(analysis, info) ? std::nullopt : hazards.find(info.origin);
    if (inOrigin) {
        auto others = usualConfigurations(info);
        if (const auto implied = impliedConfiguration(analysis, info))
            others.insert(others.begin(), *implied);
        const auto safe =
            std::ranges::find_if(others, [&](const Configuration& other) { return !hazards.find(other); });
        if (safe != others.end()) {
            warnings.push_back(
                formatText("the problem names no local size, and not every size is safe ({}); {} takes "
                           "the place of the driver's choice. Set default_local to the size that you use",
                           *inOrigin, toString(*safe)));
            if (info.baseline == info.origin)
                info.baseline = *safe;
            info.origin = *safe;
        }
    }
    if (const auto inRow = info.baseline != info.origin ? hazards.find(info.baseline) : std::nullopt) {
        warnings.push_back(formatText("the table's row {} has a hazard ({}); the baseline is {} instead",
                                      toString(info.baseline), *inRow, toString(info.origin)));
        info.baseline = info.origin;
    }
    return warnings;
}

} // namespace ndtune
