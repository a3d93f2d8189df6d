#include "engine/session/unitanalysis.h"

#include "engine/base/format.h"
#include "engine/problem/stagesource.h"
#include "engine/problem/stagetrace.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

constexpr std::uint64_t maxStructureBytes = 1 << 16;

/// Empty where the members fill the structure.
std::string structurePadding(const ArgumentFacts& argument)
{
    if (argument.members.empty() || argument.accessedAs || argument.bytes > maxStructureBytes)
        return {};
    std::string mask(argument.bytes, '\1');
    std::uint64_t alignment = 1;
    for (const MemberFacts& member : argument.members) {
        const std::uint64_t defined = member.type.lanes * sizeOf(member.type.scalar);
        alignment = std::max<std::uint64_t>(alignment, member.type.bytes());
        for (std::uint64_t index = 0; index < member.count; ++index) {
            const std::uint64_t start = member.offset + index * member.type.bytes();
            if (start + defined <= mask.size())
                mask.replace(start, defined, defined, '\0');
        }
    }
    // A longer gap is a member that is no number, or the room left by an alignment attribute.
    const bool onlyPadding = mask.find(std::string(alignment, '\1')) == std::string::npos;
    return onlyPadding && mask.find('\1') != std::string::npos ? mask : "";
}

} // namespace

void UnitAnalysis::noteNotMade(std::string sentence)
{
    if (std::ranges::count(m_checksNotMade, sentence) == 0)
        m_checksNotMade.push_back(std::move(sentence));
}

const KernelFacts* UnitAnalysis::facts(std::size_t stage, const Values& parameters)
{
    auto known = m_facts.find({stage, parameters});
    if (known == m_facts.end()) {
        std::optional<KernelFacts> facts;
        try {
            facts = stageKernelFacts(*m_unit.problem, stage, m_unit.device, parameters, {m_stop});
        } catch (const AnalyserError& error) {
            noteNotMade(formatText("whether the result depends on the group: {}", error.what()));
        } catch (const InputError&) {
            // The launch reports it.
        }
        known = m_facts.emplace(std::pair(stage, parameters), std::move(facts)).first;
    }
    return known->second ? &*known->second : nullptr;
}

const Trace* UnitAnalysis::trace(const UnitLaunch& launch)
{
    const auto key = std::tuple(launch.stage, launch.parameters, launch.lws);
    auto known = m_traces.find(key);
    if (known == m_traces.end()) {
        Trace trace;
        try {
            trace = traceLaunch(
                traceRequest(*m_unit.problem, m_unit.device, launch.parameters, launch.stage, launch.lws), {m_stop});
        } catch (const InputError& error) {
            trace.failure = error.what();
        }
        if (!trace.ran())
            noteNotMade("reads out of bounds, overruns of local arrays, races and divergent barriers: " +
                        trace.failure);
        else if (const std::string limitation = trace.limitation(); !limitation.empty())
            noteNotMade("hazards that the trace could not reach: " + limitation);
        known = m_traces.emplace(key, std::move(trace)).first;
    }
    return known->second.ran() ? &known->second : nullptr;
}

std::optional<bool> UnitAnalysis::dependsOnGroup(const Values& parameters)
{
    bool known = true;
    for (const UnitLaunch& launch : m_unit.stageLaunches({.parameters = parameters})) {
        if (!m_unit.problem->stages[launch.stage].isFree())
            continue;
        const KernelFacts* kernel = facts(launch.stage, launch.parameters);
        if (kernel != nullptr && kernel->dependsOnGroup())
            return true;
        known = known && kernel != nullptr;
    }
    return known ? std::optional(false) : std::nullopt;
}

std::optional<std::vector<UnitAnalysis::MemoryArgument>> UnitAnalysis::memoryArguments(const Values& parameters)
{
    const Problem& problem = *m_unit.problem;
    std::vector<MemoryArgument> found;
    for (const UnitLaunch& launch : m_unit.stageLaunches({.parameters = parameters})) {
        const KernelFacts* kernel = facts(launch.stage, launch.parameters);
        const auto given = presentArguments(problem.stages[launch.stage], problem.variables(m_unit.device, parameters));
        if (kernel == nullptr || kernel->arguments.size() != given.size())
            return std::nullopt;
        for (std::size_t position = 0; position < given.size(); ++position) {
            if (given[position]->kind == ArgumentSpec::Kind::Memory)
                found.push_back({given[position]->index, kernel->arguments[position],
                                 std::ranges::count(kernel->perGroupOutputs, position) > 0});
        }
    }
    return found;
}

std::optional<std::vector<ArgumentFacts>> UnitAnalysis::usesOf(std::size_t memory, const Values& parameters)
{
    const auto arguments = memoryArguments(parameters);
    if (!arguments)
        return std::nullopt;
    std::vector<ArgumentFacts> uses;
    for (const MemoryArgument& argument : *arguments) {
        if (m_unit.problem->memory[argument.memory].parent.value_or(argument.memory) == memory)
            uses.push_back(argument.facts);
    }
    return uses;
}

std::vector<std::size_t> UnitAnalysis::perGroupOutputs(const Values& parameters)
{
    std::vector<std::size_t> outputs;
    for (const MemoryArgument& argument : memoryArguments(parameters).value_or(std::vector<MemoryArgument>())) {
        if (argument.isPerGroup)
            outputs.push_back(argument.memory);
    }
    return outputs;
}

PaddingMasks UnitAnalysis::paddingMasks(const Values& parameters)
{
    PaddingMasks masks;
    for (const MemoryArgument& argument : memoryArguments(parameters).value_or(std::vector<MemoryArgument>())) {
        if (std::string mask = structurePadding(argument.facts); !mask.empty())
            masks[argument.memory] = std::move(mask);
    }
    return masks;
}

std::vector<const ArgumentSpec*> presentArguments(const StageSpec& stage, const Variables& variables)
{
    std::vector<const ArgumentSpec*> present;
    for (const ArgumentSpec& argument : stage.arguments) {
        if (argument.when.holds(variables))
            present.push_back(&argument);
    }
    return present;
}

std::string shortPlace(const Place& place)
{
    return formatText("{}:{}", std::filesystem::path(place.file).filename().string(), place.line);
}

} // namespace ndtune
