#include "engine/problem/capturedarguments.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/plan.h"
#include "engine/problem/stagesource.h"

#include <algorithm>

namespace ndtune {

namespace {

bool isNamedByPosition(const Problem& problem, const StageSpec& stage)
{
    const auto first = std::ranges::find(stage.arguments, ArgumentSpec::Kind::Memory, &ArgumentSpec::kind);
    return first != stage.arguments.end() &&
           problem.memory[first->index].name == formatText("arg{}", first - stage.arguments.begin());
}

std::string capturedNumbersText(const ArgumentFacts& declared, const std::string& bytes)
{
    if (!declared.type || declared.type->bytes() != bytes.size())
        return formatBytes(bytes.size());
    const Scalar scalar = declared.type->scalar;
    std::vector<std::string> lanes;
    for (std::size_t lane = 0; lane < declared.type->lanes; ++lane) {
        const double number = loadScalar(scalar, bytes.data() + lane * sizeOf(scalar));
        lanes.push_back(isFloating(scalar) ? formatText("{:.7g}", number) : formatText("{:.0f}", number));
    }
    return join(lanes, ", ");
}

std::string capturedValueText(const Problem& problem, const ArgumentSpec& given, const ArgumentFacts& declared,
                              const Variables& variables)
{
    switch (given.kind) {
    case ArgumentSpec::Kind::Memory: {
        const MemoryPlan plan = planMemory(problem, given.index, variables);
        if (!problem.memory[given.index].isImage)
            return formatBytes(plan.bytes);
        return sizeText({plan.width, std::max<std::uint64_t>(plan.height, 1), std::max<std::uint64_t>(plan.depth, 1)});
    }
    case ArgumentSpec::Kind::Sampler:
        return problem.samplers[given.index].filter + ", " + problem.samplers[given.index].addressing;
    case ArgumentSpec::Kind::Local:
        return formatBytes(given.numbers.front().count(variables, 0)) + " local";
    case ArgumentSpec::Kind::Bytes:
        return capturedNumbersText(declared, given.bytes);
    case ArgumentSpec::Kind::Null:
        return "null";
    case ArgumentSpec::Kind::Numbers:
        break;
    }
    std::vector<std::string> lanes;
    for (const Expression& number : given.numbers)
        lanes.push_back(toString(number.value(variables)));
    return join(lanes, ", ");
}

} // namespace

std::vector<CapturedArgument> capturedArguments(const Problem& problem, std::size_t stage, const DeviceInfo& device,
                                                const std::stop_token& stop)
{
    const StageSpec& spec = problem.stages.at(stage);
    if (!isNamedByPosition(problem, spec))
        return {};
    KernelFacts facts;
    try {
        facts = stageKernelFacts(problem, stage, device, {}, {stop});
    } catch (const AnalyserError&) {
        return {};
    }
    if (facts.arguments.size() != spec.arguments.size())
        return {};
    Variables variables = problem.variables(device);
    setLocalSize(variables, ownLocalSize(spec, variables, device));
    std::vector<CapturedArgument> arguments;
    for (const ArgumentFacts& declared : facts.arguments) {
        const ArgumentSpec& given = spec.arguments[arguments.size()];
        CapturedArgument argument{.name = declared.name,
                                  .type = declared.typeName,
                                  .value = capturedValueText(problem, given, declared, variables),
                                  .written = declared.written};
        if (given.kind == ArgumentSpec::Kind::Memory)
            argument.memory = problem.memory[given.index].name;
        if (declared.kind == ArgumentFacts::Kind::Buffer)
            argument.element = declared.accessedAs ? declared.accessedAs : declared.type;
        arguments.push_back(std::move(argument));
    }
    return arguments;
}

std::string memoryLabel(const std::vector<CapturedArgument>& arguments, const std::string& memory)
{
    const auto found = std::ranges::find(arguments, memory, &CapturedArgument::memory);
    return found == arguments.end() || memory.empty() || found->name.empty() ? memory : found->name;
}

} // namespace ndtune
