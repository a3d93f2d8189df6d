#include "engine/problem/stagesource.h"

#include "engine/problem/plan.h"

namespace ndtune {

KernelSource stageSource(const Problem& problem, const StageSpec& stage, const Variables& variables,
                         const DeviceInfo& device)
{
    if (stage.program.kind != ProgramSpec::Kind::Source)
        throw AnalyserError(AnalyserError::Cause::Refused, "the program is a binary, with no source to read");
    return {*stage.program.content.bytes, buildOptions(problem, stage, variables), device.extensions};
}

KernelFacts stageKernelFacts(const Problem& problem, std::size_t stage, const DeviceInfo& device, const Values& values,
                             const AnalyserOptions& options)
{
    const StageSpec& spec = problem.stages.at(stage);
    const Variables variables = problem.variables(device, values);
    return kernelFacts(stageSource(problem, spec, variables, device), spec.kernel.expand(variables), options);
}

} // namespace ndtune
