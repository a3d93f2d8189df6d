#include "engine/problem/stagetrace.h"

#include "engine/problem/content.h"
#include "engine/problem/plan.h"

#include <algorithm>
#include <map>

namespace ndtune {

namespace {

std::uint64_t samplerBits(const SamplerSpec& sampler)
{
    static const std::map<std::string, std::uint64_t> addressing{
        {"none", 0}, {"clamp_to_edge", 2}, {"clamp", 4}, {"repeat", 6}, {"mirrored_repeat", 8}};
    return (sampler.normalized ? 1 : 0) | addressing.at(sampler.addressing) |
           (sampler.filter == "linear" ? 0x20 : 0x10);
}

TracedArgument tracedArgument(const Problem& problem, const ArgumentSpec& argument, const Variables& variables)
{
    using Kind = TracedArgument::Kind;
    switch (argument.kind) {
    case ArgumentSpec::Kind::Memory:
        return {Kind::Memory, argument.index};
    case ArgumentSpec::Kind::Sampler:
        return {Kind::Sampler, samplerBits(problem.samplers[argument.index])};
    case ArgumentSpec::Kind::Local:
        return {Kind::Local, std::max<std::uint64_t>(argument.numbers.front().count(variables, 0), 1)};
    case ArgumentSpec::Kind::Bytes:
        return {.kind = Kind::Bytes, .bytes = argument.bytes};
    case ArgumentSpec::Kind::Null:
        return {};
    case ArgumentSpec::Kind::Numbers:
        break;
    }
    TracedArgument traced{Kind::Numbers};
    for (const Expression& number : argument.numbers)
        traced.numbers.push_back(number.value(variables));
    return traced;
}

/// The analyser's compiler announces these extensions, and its simulator cannot run them. A source that tests for one
/// must take the branch that it takes on the device.
std::string optionsHidingExtensions(const std::string& source, const DeviceInfo& device)
{
    std::string options;
    for (const std::string extension :
         {"cl_amd_media_ops", "cl_amd_media_ops2", "cl_intel_subgroups", "cl_intel_subgroups_short"}) {
        if (!device.hasExtension(extension) && source.find(extension) != std::string::npos)
            options += "-U" + extension + " ";
    }
    return options;
}

TracedLaunch tracedLaunch(const Problem& problem, const StageSpec& stage, const DeviceInfo& device, Variables variables,
                          const Size3& lws)
{
    TracedLaunch launch{.options = buildOptions(problem, stage, variables),
                        .kernel = stage.kernel.expand(variables),
                        .dimensions = std::max(stage.global.size(), stage.offset.size()),
                        .lws = lws,
                        .lwsIsAssumed = lws == driverChoice,
                        .isSliced = sliceCount(stage, variables) > 1,
                        .isRepeated = stage.untilZero.has_value()};
    if (stage.program.kind == ProgramSpec::Kind::Source) {
        launch.source = stage.program.content.bytes;
        launch.options.insert(0, optionsHidingExtensions(*launch.source, device));
    }
    launch.usesHalves = launch.source && launch.source->find("cl_khr_fp16") != std::string::npos &&
                        (device.extensions.empty() || device.hasExtension("cl_khr_fp16"));
    setLocalSize(variables, lws);
    launch.gws = globalSize(stage, variables);
    if (launch.lwsIsAssumed)
        launch.lws = assumedLocalSize(launch.gws, device);
    else if (stage.pad)
        launch.gws = paddedSize(launch.gws, lws);
    setLocalSize(variables, launch.lws);
    launch.offset = evaluateSize(stage.offset, variables, 0);
    for (const ArgumentSpec& argument : stage.arguments) {
        if (!argument.when.holds(variables))
            continue;
        launch.arguments.push_back(tracedArgument(problem, argument, variables));
        if (argument.kind == ArgumentSpec::Kind::Memory && !problem.memory[argument.index].readOnly)
            launch.mayWrite.push_back(argument.index);
    }
    return launch;
}

void describeMemory(const Problem& problem, std::size_t index, const Variables& variables, TraceRequest& request)
{
    const MemorySpec& spec = problem.memory[index];
    TracedMemory& memory = request.memory[index];
    if (memory.bytes != 0)
        return;
    const MemoryPlan plan = planMemory(problem, index, variables);
    memory = {.name = spec.name, .bytes = plan.bytes, .parent = spec.parent, .offset = plan.offset};
    if (!plan.present)
        return;
    if (spec.isImage)
        memory.image = {spec.channels, plan.channelType, plan.type.bytes(), plan.width,
                        plan.height,   plan.depth,       plan.layers,       plan.rowPitch};
    if (spec.parent)
        describeMemory(problem, *spec.parent, variables, request);
    else if (spec.fill == MemorySpec::Fill::Random)
        memory.random = randomFill(spec, plan);
    else if (spec.fill == MemorySpec::Fill::Values)
        memory.pattern = listedBytes(spec, plan);
    else
        memory.content = std::make_shared<const std::string>(initialContent(spec, plan));
}

} // namespace

Size3 assumedLocalSize(const Size3& gws, const DeviceInfo& device)
{
    constexpr std::uint64_t usualSize = 256;
    std::uint64_t room = device.maxGroupSize != 0 ? std::min(usualSize, device.maxGroupSize) : usualSize;
    Size3 lws{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        lws[axis] = std::min({room, gws[axis], device.maxItemSizes[axis] != 0 ? device.maxItemSizes[axis] : room});
        while (gws[axis] % lws[axis] != 0)
            --lws[axis];
        // NVIDIA's driver groups along x alone.
        room = device.computeCapability != 0 ? 1 : room / lws[axis];
    }
    return lws;
}

TraceRequest traceRequest(const Problem& problem, const DeviceInfo& device, const Values& parameters, std::size_t stage,
                          const Size3& lws)
{
    const Variables variables = problem.variables(device, parameters);
    TraceRequest request{.memory = std::vector<TracedMemory>(problem.memory.size())};
    const auto launchOf = [&](const StageSpec& spec, const Size3& size) {
        TracedLaunch launch = tracedLaunch(problem, spec, device, variables, size);
        for (const TracedArgument& argument : launch.arguments) {
            if (argument.kind == TracedArgument::Kind::Memory)
                describeMemory(problem, argument.number, variables, request);
        }
        return launch;
    };
    for (std::size_t index = 0; index < stage; ++index) {
        if (const StageSpec& spec = problem.stages[index]; spec.when.holds(variables))
            request.earlier.push_back(launchOf(spec, ownLocalSize(spec, variables, device)));
    }
    request.launch = launchOf(problem.stages[stage], lws);
    return request;
}

} // namespace ndtune
