#include "engine/explain/stageexplainer.h"

#include "engine/explain/accesslist.h"
#include "engine/explain/findings.h"
#include "engine/explain/projection.h"
#include "engine/problem/capturedarguments.h"
#include "engine/problem/plan.h"
#include "engine/problem/stagesource.h"
#include "engine/problem/stagetrace.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ndtune {

namespace {

/// Along one axis: what divides it, or with padding the powers of two.
std::vector<std::uint64_t> extentsToTry(std::uint64_t global, std::uint64_t most, bool pad)
{
    std::vector<std::uint64_t> extents;
    for (std::uint64_t extent = 1; extent <= std::min(global, most); extent = pad ? 2 * extent : extent + 1) {
        if (pad || global % extent == 0)
            extents.push_back(extent);
    }
    return extents;
}

} // namespace

StageExplainer::StageExplainer(ExplainedStage subject, const std::stop_token& stop) : m_subject(std::move(subject))
{
    const Problem& problem = *m_subject.problem;
    const StageSpec& stage = problem.stages[m_subject.stage];
    const auto arguments = capturedArguments(problem, m_subject.stage, m_subject.device, stop);
    for (const MemorySpec& memory : problem.memory)
        m_labels[memory.name] = memoryLabel(arguments, memory.name);
    m_firstSize = ownLocalSize(stage, problem.variables(m_subject.device, m_subject.parameters), m_subject.device);
    m_first = traceOf(m_firstSize, true, stop);
    if (m_first.trace.ran())
        m_dependsOnGroup = m_first.trace.usesGroup;
    try {
        // Ids that only add up to the global id look like a use of the group to the trace, but not to the syntax.
        if (m_dependsOnGroup != false)
            m_dependsOnGroup =
                stageKernelFacts(problem, m_subject.stage, m_subject.device, m_subject.parameters, {stop})
                    .dependsOnGroup();
    } catch (const AnalyserError&) {
        // The trace's answer stands.
    }
    if ((stage.argumentSlots(ArgumentSpec::Kind::Numbers) & slots::localSize) != 0)
        m_dependsOnGroup = true;
    if (m_dependsOnGroup == false && !m_first.axes.samples.empty())
        m_projection = std::make_unique<Projection>(m_first, m_subject.model.warp);
}

StageExplainer::~StageExplainer() = default;

TraceProfile StageExplainer::traceOf(const Size3& lws, bool withAxes, const std::stop_token& stop) const
{
    TraceRequest request =
        traceRequest(*m_subject.problem, m_subject.device, m_subject.parameters, m_subject.stage, lws);
    request.warp = m_subject.model.warp;
    request.withAxes = withAxes;
    for (TracedMemory& memory : request.memory) {
        if (!memory.name.empty())
            memory.name = m_labels.at(memory.name);
    }
    return profileLaunch(request, {stop});
}

LaunchShape StageExplainer::shapeOf(const Size3& asked) const
{
    const StageSpec& stage = m_subject.problem->stages[m_subject.stage];
    Variables variables = m_subject.problem->variables(m_subject.device, m_subject.parameters);
    const Size3 gws = globalSize(stage, variables);
    Size3 lws = asked != driverChoice ? asked : m_subject.kernel.requiredSize;
    if (lws == driverChoice)
        lws = m_first.trace.ran() && m_firstSize == driverChoice ? m_first.trace.lws
                                                                 : assumedLocalSize(gws, m_subject.device);
    // The driver counts a kernel's own arrays. Where it has not, the trace has, with the first size's arguments.
    // NVIDIA's counts one byte for a kernel that has none.
    std::uint64_t ownBytes = m_subject.kernel.localMemoryBytes > 1 ? m_subject.kernel.localMemoryBytes : 0;
    if (m_subject.kernel.maxGroupSize == 0 && m_first.trace.ran()) {
        setLocalSize(variables, m_first.trace.lws);
        ownBytes = m_first.localBytes - std::min(m_first.localBytes, localBytes(stage, variables));
    }
    setLocalSize(variables, lws);
    return launchShape(m_subject.model, m_subject.kernel, gws, lws, ownBytes + localBytes(stage, variables));
}

Workload StageExplainer::projected(const LaunchShape& shape) const
{
    Workload workload = workloadOf(m_first, shape, m_subject.kernel);
    workload.counts = m_projection->counts(shape.lws);
    workload.divergence = m_projection->divergence(shape.lws);
    return workload;
}

std::optional<double> StageExplainer::predictMs(const Size3& lws) const
{
    return m_projection ? std::optional(modelTimes(m_subject.model, projected(shapeOf(lws))).total()) : std::nullopt;
}

void StageExplainer::findBestSize()
{
    const StageSpec& stage = m_subject.problem->stages[m_subject.stage];
    if (m_bestSize || !m_projection || !stage.isFree() || m_subject.kernel.requiredSize != driverChoice)
        return;
    constexpr std::uint64_t usualLimit = 256;
    const std::uint64_t limit =
        std::min(usualLimit, m_subject.kernel.maxGroupSize != 0 ? m_subject.kernel.maxGroupSize : usualLimit);
    const Size3 gws = shapeOf(driverChoice).gws;
    std::array<std::vector<std::uint64_t>, 3> extents;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::uint64_t most = limit;
        for (const std::uint64_t bound : {stage.maxLocal[axis], m_subject.device.maxItemSizes[axis]})
            most = bound != 0 ? std::min(most, bound) : most;
        extents[axis] = extentsToTry(gws[axis], most, stage.pad);
    }
    double least = INFINITY;
    for (const std::uint64_t z : extents[2]) {
        for (const std::uint64_t y : extents[1]) {
            for (const std::uint64_t x : extents[0]) {
                const bool isWorthTrying = x * y * z <= limit && (x * y * z >= limit / 8 || y * z == 1);
                // Of sizes that the model hardly tells apart, one of whole warps is the better advice.
                const double bias = x * y * z % m_subject.model.warp.lanes == 0 ? 0.97 : 1;
                if (const double ms = isWorthTrying ? *predictMs({x, y, z}) * bias : INFINITY; ms < least) {
                    least = ms;
                    m_bestSize = {x, y, z};
                }
            }
        }
    }
}

Explanation StageExplainer::describe(const Size3& lws, double measuredMs, const Workload* workload,
                                     bool isOwnTrace) const
{
    Explanation explanation{.lws = lws,
                            .shape = workload != nullptr ? workload->shape : shapeOf(lws),
                            .device = m_subject.model,
                            .kernel = m_subject.kernel,
                            .measuredMs = measuredMs};
    if (workload == nullptr)
        return explanation;
    const TraceProfile& profile = *workload->profile;
    explanation.isTraced = true;
    explanation.limitation = profile.trace.limitation();
    explanation.divergence = workload->divergence;
    explanation.roofline = rooflineOf(*workload, m_subject.model, measuredMs);
    explanation.parts = modelTimes(m_subject.model, *workload);
    explanation.predictedMs = explanation.parts.total();

    // Two traces may meet the sites in different orders.
    const auto firstSiteLike = [&](std::size_t index) {
        const auto found = std::ranges::find(m_first.sites, profile.sites[index].id, &AccessSite::id);
        return static_cast<std::size_t>(found - m_first.sites.begin());
    };
    Evidence evidence{explanation, *workload};
    for (std::size_t index = 0; index < profile.sites.size(); ++index) {
        auto& steps = evidence.steps.emplace_back(profile.sites[index].steps);
        for (std::size_t axis = 0; m_projection && axis < 3; ++axis)
            steps[axis] = steps[axis] ? steps[axis] : m_projection->step(firstSiteLike(index), axis);
    }
    explanation.accesses = listAccesses(evidence, [&](std::size_t site) {
        return isOwnTrace ? profile.sites[site].warpOffsets : m_projection->warpOffsets(site, explanation.shape.lws);
    });
    if (!isOwnTrace)
        return explanation;
    if (m_bestSize && *predictMs(*m_bestSize) * 1.05 < *predictMs(explanation.shape.lws)) {
        evidence.betterSize = m_bestSize;
        const std::vector<RequestCounts> counts = m_projection->counts(*m_bestSize);
        for (std::size_t index = 0; index < profile.sites.size(); ++index)
            evidence.betterCounts.push_back(firstSiteLike(index) < counts.size() ? counts[firstSiteLike(index)]
                                                                                 : workload->counts[index]);
    }
    explanation.hazards = profile.trace.hazards;
    explanation.findings = rankedFindings(evidence);
    // Those rewrites change which work-items form a group.
    for (KernelFinding& finding : explanation.findings)
        finding.rewrite = m_dependsOnGroup == false ? finding.rewrite : "";
    return explanation;
}

Explanation StageExplainer::estimate(const Size3& lws, double measuredMs) const
{
    if (m_projection) {
        const Workload workload = projected(shapeOf(lws));
        return describe(lws, measuredMs, &workload, false);
    }
    Explanation explanation = describe(lws, measuredMs, nullptr, false);
    explanation.limitation =
        m_first.trace.ran() ? "each size of this kernel needs a trace of its own" : m_first.trace.failure;
    return explanation;
}

Explanation StageExplainer::explain(const Size3& lws, double measuredMs, const std::stop_token& stop)
{
    const bool isFirst = lws == m_firstSize || (m_first.trace.ran() && lws == m_first.trace.lws);
    const TraceProfile profile = isFirst ? m_first : traceOf(lws, false, stop);
    if (!profile.trace.ran()) {
        Explanation explanation = describe(lws, measuredMs, nullptr, false);
        explanation.limitation = profile.trace.failure;
        return explanation;
    }
    findBestSize();
    const Workload workload = workloadOf(profile, shapeOf(profile.trace.lws), m_subject.kernel);
    return describe(lws, measuredMs, &workload, true);
}

} // namespace ndtune
