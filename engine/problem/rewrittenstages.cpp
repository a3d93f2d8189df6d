#include "engine/problem/rewrittenstages.h"

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/rewrittenjson.h"
#include "engine/problem/plan.h"

#include <nlohmann/json.hpp>

namespace ndtune {

namespace {

/// No path has a null character, so no file on disk can pose as this one.
std::string rewritesFileOf(const Problem& problem)
{
    return problem.path + std::string(1, '\0') + "rewrites";
}

Expression combined(std::string_view text, const Expression& a, const Expression& b, const Place& place)
{
    return Expression::parse(text, {{"a", a}, {"b", b}}, place);
}

Expression integerConstant(std::uint64_t value)
{
    return Expression::constant(static_cast<std::int64_t>(value));
}

void applyMapping(const LaunchMapping& mapping, StageSpec& stage)
{
    std::vector<Expression> sizes = stage.global;
    std::vector<Expression> offsets = stage.offset;
    sizes.resize(mapping.dimensions, integerConstant(1));
    offsets.resize(mapping.dimensions, integerConstant(0));
    for (std::size_t axis = 0; stage.pad && axis < std::min(stage.local.size(), sizes.size()); ++axis)
        sizes[axis] = combined("round_up(a, max(b, 1))", sizes[axis], stage.local[axis], stage.place);
    stage.global.clear();
    stage.offset.clear();
    for (std::size_t axis = 0; axis < mapping.dimensions; ++axis) {
        const std::size_t along = mapping.order[axis];
        stage.global.push_back(
            combined("ceil_div(a, b)", sizes[along], integerConstant(mapping.factors[along]), stage.place));
        stage.offset.push_back(offsets[along]);
        stage.arguments.push_back({.kind = ArgumentSpec::Kind::Numbers,
                                   .place = stage.place,
                                   .numbers = {sizes[axis]},
                                   .type = ElementType{Scalar::Int}});
    }
    stage.pad = true;
    stage.defaultLocal.clear();
    stage.maxLocal = {};
}

StageSpec rewrittenStage(StageSpec stage, const RewrittenKernel& kernel)
{
    const auto literally = [&](const std::string& text) {
        return TextTemplate::parse("{text}", {{"text", Expression::constant(text)}}, stage.place);
    };
    stage.program.content = {std::make_shared<const std::string>(kernel.source), contentHash(kernel.source)};
    stage.kernel = literally(kernel.kernel);
    if (!kernel.options.empty())
        stage.options.push_back(literally(kernel.options));
    if (kernel.mapping.dimensions != 0)
        applyMapping(kernel.mapping, stage);
    return stage;
}

void addAlternatives(Problem& problem, std::size_t index, const Json& kernels, bool exact)
{
    const Expression chosen = Expression::variable(slots::firstParameter + problem.parameters.size());
    Parameter& parameter = problem.parameters.emplace_back(Parameter{alternativeParameterName});
    const StageSpec original = problem.stages.at(index);
    std::vector<StageSpec> stages{original};
    for (const Json& kernel : kernels)
        stages.push_back(rewrittenStage(original, rewrittenKernelFromJson(kernel)));
    for (std::size_t number = 0; number < stages.size(); ++number) {
        parameter.values.emplace_back(static_cast<std::int64_t>(number));
        stages[number].when = combined("a == b", chosen, integerConstant(number), original.place);
        if (number > 0)
            stages[number].name = formatText("{}, rewrite {}", original.name, number);
    }
    const auto place = problem.stages.erase(problem.stages.begin() + static_cast<std::ptrdiff_t>(index));
    problem.stages.insert(place, stages.begin(), stages.end());
    for (MemorySpec& memory : problem.memory) {
        memory.reference = {};
        memory.formula = {};
        if (exact || (!memory.tolerance && !memory.relativeTolerance))
            memory.tolerance = memory.relativeTolerance = integerConstant(0);
    }
}

std::shared_ptr<const Problem> withRewritesFile(Problem problem, const Json& content)
{
    problem.files.add(rewritesFileOf(problem), dumpJson(content));
    applyRewrittenKernels(problem);
    return std::make_shared<const Problem>(std::move(problem));
}

Json rewrittenKernelsJson(const RewrittenKernels& kernels)
{
    Json list = Json::array();
    for (const auto& kernel : kernels)
        list.push_back(kernel ? toJson(*kernel) : Json());
    return list;
}

} // namespace

std::shared_ptr<const Problem> withAlternatives(const Problem& problem, std::size_t stage,
                                                const RewrittenKernels& kernels, bool exact)
{
    return withRewritesFile(problem, {{"stage", stage}, {"exact", exact}, {"kernels", rewrittenKernelsJson(kernels)}});
}

std::shared_ptr<const Problem> withReplacements(const Problem& problem, const RewrittenKernels& kernels)
{
    return withRewritesFile(problem, {{"kernels", rewrittenKernelsJson(kernels)}});
}

void applyRewrittenKernels(Problem& problem)
{
    const auto file = problem.files.files().find(rewritesFileOf(problem));
    if (file == problem.files.files().end())
        return;
    const Json content = parseJson(*file->second.bytes, problem.path);
    const Json& kernels = content.at("kernels");
    if (content.contains("stage"))
        return addAlternatives(problem, content.at("stage"), kernels, content.at("exact"));
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        if (!kernels[index].is_null())
            problem.stages.at(index) =
                rewrittenStage(problem.stages.at(index), rewrittenKernelFromJson(kernels[index]));
    }
}

std::vector<std::pair<std::size_t, std::size_t>> overlappingArguments(const Problem& problem, const StageSpec& stage,
                                                                      const Variables& variables)
{
    struct Extent {
        std::size_t argument, root;
        std::uint64_t begin, end;
    };
    std::vector<Extent> extents;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    std::size_t position = 0;
    for (const ArgumentSpec& argument : stage.arguments) {
        if (!argument.when.holds(variables))
            continue;
        if (++position; argument.kind != ArgumentSpec::Kind::Memory)
            continue;
        const MemoryPlan plan = planMemory(problem, argument.index, variables);
        const MemorySpec& memory = problem.memory[argument.index];
        const Extent extent{position - 1, memory.parent.value_or(argument.index), plan.offset,
                            plan.offset + std::max(plan.bytes, memory.isImage ? plan.rowPitch * plan.height : 0)};
        for (const Extent& other : extents) {
            if (other.root == extent.root && other.begin < extent.end && extent.begin < other.end)
                pairs.emplace_back(other.argument, extent.argument);
        }
        extents.push_back(extent);
    }
    return pairs;
}

} // namespace ndtune
