#include "engine/opencl/surveyor.h"

#include <algorithm>

namespace ndtune {

namespace {

/// The sensitivity probe leaves this fraction of an input as it is.
constexpr std::uint64_t keptFraction = 8;

} // namespace

Surveyor::Surveyor(const Context& context, Comparer& comparer, Pipeline& pipeline, const Scope& scope)
    : m_context(context), m_comparer(comparer), m_pipeline(pipeline), m_scope(scope)
{
    for (std::size_t index = scope.first; index < scope.end; ++index) {
        const Stage* stage = pipeline.stage(index);
        if (stage == nullptr)
            continue;
        for (const std::size_t memory : stage->uses())
            m_mayBeWritten[memory] |= std::ranges::count(stage->writes(), memory) > 0;
    }
}

Memory& Surveyor::usedMemory(std::uint64_t index) const
{
    if (!m_mayBeWritten.contains(index))
        throw Error("the stages use no such buffer");
    return *m_pipeline.memory(index);
}

LaunchSurvey Surveyor::survey(const CheckPlan& plan)
{
    LaunchSurvey survey{.isCheckedLater = plan.end > m_scope.end && !plan.outputs.empty(),
                        .withReference = {plan.final.begin(), plan.final.end()}};
    for (std::size_t index = m_scope.first; index < m_scope.end; ++index) {
        const Stage* stage = m_pipeline.stage(index);
        survey.argumentNames.push_back(stage != nullptr ? stage->argumentNames() : std::vector<std::string>());
    }
    for (const auto& [index, mayBeWritten] : m_mayBeWritten) {
        Memory& memory = usedMemory(index);
        const std::uint64_t values = memory.plan().scalars();
        const cl::Buffer before = memory.restoredContent();
        const auto census = m_comparer.census(before, memory.asBuffer(), memory.plan());
        survey.buffers.push_back({.memory = index,
                                  .values = values,
                                  .bytes = memory.plan().bytes,
                                  .mayBeWritten = mayBeWritten,
                                  .wasAllZero = census.zerosBefore == values,
                                  .changed = mayBeWritten ? values - std::min(values, census.unchanged) : 0,
                                  .notFinite = census.notFinite,
                                  .repeated = census.repeated});
    }
    return survey;
}

std::uint64_t Surveyor::countOverwrites(Memory& memory, const Action& launch)
{
    const cl::Buffer flipped = memory.duplicate();
    m_comparer.flipLowestBits(flipped, memory.plan());
    memory.overwrite(flipped);
    launch();
    // A value that is the original again was written.
    const cl::Buffer original = memory.restoredContent();
    return m_comparer.census(original, memory.asBuffer(), memory.plan()).unchanged;
}

std::uint64_t Surveyor::countSensitiveOutputs(const std::vector<std::uint64_t>& inputs, const Action& restore,
                                              const Action& launch)
{
    restore();
    launch();
    std::map<std::size_t, cl::Buffer> outputs;
    for (const auto& [index, mayBeWritten] : m_mayBeWritten) {
        if (mayBeWritten && std::ranges::count(inputs, index) == 0)
            outputs[index] = usedMemory(index).duplicate();
    }

    restore();
    for (const std::uint64_t index : inputs) {
        Memory& memory = usedMemory(index);
        const std::uint64_t words = memory.plan().bytes / sizeof(cl_uint);
        const std::uint64_t kept = words / keptFraction;
        const cl::Buffer altered = memory.duplicate();
        if (words > kept)
            m_context.queue.enqueueFillBuffer(altered, cl_uint{0}, kept * sizeof(cl_uint),
                                              (words - kept) * sizeof(cl_uint));
        memory.overwrite(altered);
    }
    launch();
    std::uint64_t changed = 0;
    for (const auto& [index, usual] : outputs) {
        Memory& memory = usedMemory(index);
        changed += memory.plan().scalars() - m_comparer.census(usual, memory.asBuffer(), memory.plan()).unchanged;
    }
    return changed;
}

std::vector<std::uint64_t> Surveyor::probe(Probe probe, const std::vector<std::uint64_t>& memory, const Action& restore,
                                           const Action& launch)
{
    if (probe == Probe::Sensitivity)
        return {countSensitiveOutputs(memory, restore, launch)};
    // One at a time, since a kernel may copy one of them into another.
    std::vector<std::uint64_t> counts;
    for (const std::uint64_t index : memory) {
        restore();
        counts.push_back(countOverwrites(usedMemory(index), launch));
    }
    return counts;
}

} // namespace ndtune
