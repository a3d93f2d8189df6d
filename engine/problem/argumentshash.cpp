#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/problem/reading.h"

namespace ndtune {

namespace {

/// A constant counts by its value, so that writing it another way changes nothing.
std::string hashedText(const std::vector<Expression>& expressions)
{
    std::string text;
    for (const Expression& each : expressions) {
        const bool isConstant = each && each.slotsUsed() == slots::none;
        text += (isConstant ? toString(each.value()) : each.text()) + ",";
    }
    return text + ";";
}

std::string hashedText(const Problem& problem, const MemorySpec& memory)
{
    return (memory.type.slotsUsed() == slots::none ? memory.type.expand() : memory.type.text()) + memory.channels +
           hashedText({memory.count, memory.width, memory.height, memory.depth, memory.layers, memory.offset,
                       memory.rowPitch}) +
           (memory.parent ? hashedText(problem, problem.memory[*memory.parent]) : memory.writtenFill);
}

} // namespace

std::string hashOfArguments(const Problem& problem, const StageSpec& stage)
{
    std::string text = hashedText(stage.global) + hashedText(stage.offset);
    for (const ArgumentSpec& argument : stage.arguments) {
        text += formatText("\n{} {}{}", static_cast<int>(argument.kind), hashedText(argument.numbers), argument.bytes);
        if (argument.kind == ArgumentSpec::Kind::Memory)
            text += hashedText(problem, problem.memory[argument.index]);
        if (argument.kind == ArgumentSpec::Kind::Sampler) {
            const SamplerSpec& sampler = problem.samplers[argument.index];
            text += formatText("{} {} {}", sampler.normalized, sampler.addressing, sampler.filter);
        }
    }
    return contentHash(text);
}

} // namespace ndtune
