#include "engine/program/kernelfreedom.h"

#include "engine/base/format.h"
#include "engine/problem/stagesource.h"
#include "engine/session/loading.h"

namespace ndtune {

KernelFreedom kernelFreedom(const TargetRequest& target, std::size_t stage, const DeviceInfo& device,
                            const std::stop_token& stop)
{
    try {
        const KernelFacts facts = stageKernelFacts(*loadTarget(target), stage, device, {}, {stop});
        if (facts.requiredSize != driverChoice)
            return {.isAnalysed = true, .requiresSize = true, .why = "it requires its local size"};
        if (!facts.dependsOnGroup())
            return {.isAnalysed = true, .ignoresGroup = true};
        const GroupUse& use = facts.groupUses.front();
        return {.isAnalysed = true,
                .why = formatText("it depends on its work-group ({} on line {})", use.name, use.place.line)};
    } catch (const AnalyserError& error) {
        return {.why = formatText("it could not be analysed ({})", error.reason())};
    }
}

} // namespace ndtune
