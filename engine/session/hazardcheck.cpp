#include "engine/session/hazardcheck.h"

#include "engine/base/format.h"

#include <algorithm>
#include <functional>

namespace ndtune {

namespace {

/// One clean trace of a padded launch ends the screening, since the kernel then has a bounds check.
constexpr unsigned maxScreeningTraces = 8;

bool isAtLeast(const Size3& size, const Size3& other)
{
    return std::ranges::equal(size, other, std::greater_equal());
}

} // namespace

bool HazardCheck::isIndependent(const UnitLaunch& launch)
{
    const KernelFacts* facts = m_analysis.facts(launch.stage, launch.parameters);
    return facts != nullptr && !facts->dependsOnGroup();
}

bool HazardCheck::isTolerated(const UnitLaunch& launch, const Hazard& hazard)
{
    return std::ranges::any_of(m_tolerated, [&](const Found& own) {
        const bool same =
            own.launch.stage == launch.stage && own.hazard.kind == hazard.kind && own.hazard.buffer == hazard.buffer;
        return same && (own.launch.lws == launch.lws || (!launch.isPadded && isIndependent(own.launch)));
    });
}

/// A launch that holds all the work-items of one which went out of bounds does so too.
std::optional<std::string> HazardCheck::infer(const UnitLaunch& launch)
{
    const StageSpec& stage = m_analysis.unit().problem->stages[launch.stage];
    const bool localMemoryIsFixed = (stage.argumentSlots(ArgumentSpec::Kind::Local) & slots::localSize) == 0;
    for (const auto& [earlier, hazard] : m_found) {
        if (earlier == launch)
            return toString(hazard);
        if (earlier.stage != launch.stage || earlier.parameters != launch.parameters || earlier.lws == driverChoice ||
            hazard.kind != HazardKind::OutOfBounds)
            continue;
        const bool contains = hazard.space == MemorySpace::Local
                                  ? localMemoryIsFixed && isAtLeast(launch.lws, earlier.lws)
                                  : earlier.isPadded && isAtLeast(launch.gws, earlier.gws) && isIndependent(launch);
        if (contains)
            return formatText("{} (traced at {})", toString(hazard), toString(earlier.lws));
    }
    return std::nullopt;
}

std::optional<std::string> HazardCheck::trace(const UnitLaunch& launch)
{
    const Trace* trace = m_analysis.trace(launch);
    for (const Hazard& hazard : trace != nullptr ? trace->hazards : std::vector<Hazard>()) {
        if (!isTolerated(launch, hazard)) {
            m_found.push_back({launch, hazard});
            return toString(hazard);
        }
    }
    return std::nullopt;
}

std::optional<std::string> HazardCheck::find(const Configuration& configuration)
{
    for (UnitLaunch launch : m_analysis.unit().stageLaunches(configuration)) {
        if (auto known = infer(launch))
            return known;
        // Such a kernel makes the same accesses at every size, so one trace serves for all.
        if (!launch.isPadded && isIndependent(launch) && m_analysis.unit().problem->stages[launch.stage].isFree())
            launch.lws = driverChoice;
        if (auto traced = trace(launch))
            return traced;
    }
    return std::nullopt;
}

std::optional<std::string> HazardCheck::screen(const Configuration& configuration)
{
    for (const UnitLaunch& launch : m_analysis.unit().stageLaunches(configuration)) {
        if (auto known = infer(launch))
            return known;
        if (!launch.isPadded || m_screeningTraces >= maxScreeningTraces)
            continue;
        auto traced = trace(launch);
        m_screeningTraces = traced || !m_found.empty() ? m_screeningTraces + 1 : maxScreeningTraces;
        if (traced)
            return traced;
    }
    return std::nullopt;
}

void HazardCheck::tolerate(const Configuration& configuration)
{
    for (const UnitLaunch& launch : m_analysis.unit().stageLaunches(configuration)) {
        const Trace* trace = m_analysis.trace(launch);
        for (const Hazard& hazard : trace != nullptr ? trace->hazards : std::vector<Hazard>())
            m_tolerated.push_back({launch, hazard});
    }
    m_found.clear();
}

} // namespace ndtune
