#include "engine/session/target.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/plan.h"
#include "engine/search/recordedspace.h"
#include "engine/session/capturetarget.h"
#include "engine/session/loading.h"

#include <filesystem>

namespace ndtune {

namespace {

using Setting = TargetSummary::Setting;

constexpr std::size_t maxCombinations = 10'000;

void describeProblem(const Problem& problem, TargetSummary& summary)
{
    const Values parameters = firstParameters(problem, {});
    const Variables variables = problem.variables({}, parameters);
    summary.description = problem.description;
    for (const auto& name : problem.sizeNames)
        summary.settings.push_back({name, Setting::Kind::Size, problem.sizes.at(name)});
    for (const auto& [name, choices] : problem.variants)
        summary.settings.push_back({name, Setting::Kind::Variant, problem.sizes.at(name), choices});
    for (const Parameter& parameter : problem.parameters)
        summary.settings.push_back({parameter.name, Setting::Kind::Parameter, parameters.at(parameter.name),
                                    parameter.listed, parameter.pinned});

    for (std::size_t index = 0; index < problem.memory.size(); ++index) {
        const MemorySpec& memory = problem.memory[index];
        const MemoryPlan plan = planMemory(problem, index, variables);
        const bool isInput = memory.fill != MemorySpec::Fill::Values;
        if (plan.present)
            summary.buffers.push_back({memory.name, toString(plan.type), plan.bytes,
                                       isInput && !plan.layout.empty() && plan.layout != "points", memory.file.path});
    }
    for (const StageSpec& stage : problem.stages) {
        const Size3 gws = stage.when.holds(variables) ? globalSize(stage, variables) : Size3{};
        summary.stages.push_back({stage.name, stage.kernel.expand(variables), stage.configId, stage.program.path,
                                  stage.sourceHash, stage.argumentsHash, gws, stage.tune});
    }
    for (const auto& [path, file] : problem.files.files())
        summary.files.push_back(path);
}

void describeRecording(TargetSummary& summary)
{
    const RecordedSpace recorded = readRecordedSpace(summary.path);
    summary.description = formatText("{} recorded configurations{}{}", recorded.entries.size(),
                                     recorded.device.name.empty() ? "" : " on ", recorded.device.name);
    summary.stages.push_back({.name = recorded.name,
                              .kernel = recorded.name,
                              .configId = recorded.name,
                              .sourceHash = recorded.hash,
                              .gws = recorded.gws});
    summary.files.push_back(summary.path);
}

} // namespace

TargetSummary describeTarget(const TargetRequest& request)
{
    const std::string path = request.problem ? request.problem->path : targetPath(request.target);
    TargetSummary summary{.kind = targetKind(request), .id = std::filesystem::path(path).stem(), .path = path};
    if (summary.kind == TargetKind::RecordedSpace)
        describeRecording(summary);
    else if (summary.kind == TargetKind::Capture)
        describeCapture(summary);
    else
        describeProblem(*loadTarget(request), summary);
    return summary;
}

std::vector<TargetSummary> builtinKernels()
{
    std::vector<TargetSummary> kernels;
    for (const auto& path : builtinPaths())
        kernels.push_back(describeTarget({path}));
    return kernels;
}

std::vector<TargetRequest> expandTarget(const TargetRequest& request)
{
    std::vector<TargetRequest> requests{{request.target, request.settings, request.inputs}};
    if (targetKind(request) == TargetKind::Capture) {
        requests.clear();
        for (const std::string& problem : capturedProblems(request.target))
            requests.emplace_back(request).target = problem;
    }
    for (const auto& [name, list] : request.settings) {
        // The commas of a function's arguments are no list.
        const auto values =
            list.find('(') == std::string::npos ? split(list, ",") : std::vector<std::string_view>{list};
        if (requests.size() * values.size() > maxCombinations)
            throw InputError(formatText("the settings make more than the limit of {} combinations", maxCombinations));
        std::vector<TargetRequest> combined;
        for (const TargetRequest& partial : requests) {
            for (const auto value : values)
                combined.emplace_back(partial).settings[name] = trimmed(value);
        }
        requests = std::move(combined);
    }
    return requests;
}

} // namespace ndtune
