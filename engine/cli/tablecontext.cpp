#include "engine/cli/tablecommon.h"
#include "engine/cli/targetoptions.h"
#include "engine/session/session.h"
#include "engine/session/target.h"

namespace ndtune {

CheckContext checkContextFor(const CheckOptions& options)
{
    if (!options.settings.empty() && options.targets.empty())
        throw InputError("--set needs a --target");
    std::vector<TargetSummary> targets = builtinKernels();
    for (const auto& target : options.targets) {
        for (const auto& request : expandTarget({target, parseAssignments("--set", options.settings)}))
            targets.push_back(describeTarget(request));
    }
    std::vector<KnownKernel> kernels;
    for (const auto& target : targets) {
        Values parameters;
        for (const auto& setting : target.settings) {
            if (setting.kind == TargetSummary::Setting::Kind::Parameter)
                parameters[setting.name] = setting.value;
        }
        for (const auto& stage : target.stages)
            kernels.push_back({stage.configId, stage.sourceHash, stage.gws, parameters, false, stage.argumentsHash});
    }

    CheckContext context;
    context.setKernels(kernels);
    if (!options.device.empty() || !options.runners.empty()) {
        RunObserver silent;
        context.device = Session(DeviceOptions{options.device, options.runners}.choice(), silent).device();
    }
    return context;
}

} // namespace ndtune
