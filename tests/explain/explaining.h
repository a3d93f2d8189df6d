#pragma once

#include "engine/explain/stageexplainer.h"
#include "tests/support/expect.h"
#include "tests/trace/tracing.h"

#include <algorithm>

namespace ndtune::test {

inline DeviceInfo h100()
{
    return {.name = "H100",
            .type = "GPU",
            .computeUnits = 132,
            .clockMhz = 1980,
            .computeCapability = 90,
            .warpLanes = 32,
            .registersPerUnit = 65536};
}

/// The kernel's body begins on line 3, and its buffers hold 2^24 floats.
inline ExplainedStage stageWith(const std::string& body, const std::string& global, const DeviceModel& model)
{
    return {.problem = std::make_shared<const Problem>(problemInMemory(kernelWith(body), inAndOut(global, 1 << 24))),
            .model = model};
}

inline Explanation explained(const std::string& body, const std::string& global, const Size3& lws,
                             const DeviceModel& model = genericGpu(32), double measuredMs = 0)
{
    return StageExplainer(stageWith(body, global, model), {}).explain(lws, measuredMs, {});
}

inline ExplainedAccess accessTo(const Explanation& explanation, const std::string& buffer, AccessKind kind)
{
    const auto found = std::ranges::find_if(explanation.accesses, [&](const ExplainedAccess& access) {
        return access.buffer == buffer && access.kind == kind;
    });
    EXPECT_NE(found, explanation.accesses.end()) << buffer << explanation.limitation;
    return found != explanation.accesses.end() ? *found : ExplainedAccess();
}

/// "strided_access 3".
inline std::string firstFinding(const Explanation& explanation)
{
    const KernelFinding& first = explanation.findings.at(0);
    return formatText("{} {}", toString(first.kind), first.place.line);
}

} // namespace ndtune::test
