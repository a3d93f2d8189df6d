#include "engine/opencl/surveyor.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace ndtune {

namespace {

/// The sensitivity probe leaves this fraction of an input as it is.
constexpr std::uint64_t keptFraction = 8;
constexpr std::uint64_t scatteredForEachOutput = 10;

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

void Surveyor::clearMostOf(Memory& memory)
{
    const std::uint64_t words = memory.plan().bytes / sizeof(cl_uint);
    const std::uint64_t kept = words / keptFraction;
    const cl::Buffer altered = memory.duplicate();
    if (words > kept)
        m_context.queue.enqueueFillBuffer(altered, cl_uint{0}, kept * sizeof(cl_uint),
                                          (words - kept) * sizeof(cl_uint));
    memory.overwrite(altered);
}

void Surveyor::scatterExtremes(Memory& memory, std::uint64_t count)
{
    std::string content = memory.read();
    const Scalar scalar = memory.plan().type.scalar;
    const std::uint64_t values = memory.plan().scalars();
    const auto at = [&](std::uint64_t index) { return &content[index * sizeOf(scalar)]; };
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::uint64_t index = 0; index < values; ++index) {
        low = std::fmin(low, loadScalar(scalar, at(index)));
        high = std::fmax(high, loadScalar(scalar, at(index)));
    }
    // Going beyond its range moves a minimum or a maximum too. Integers stay within it, since they may be indices.
    const double beyond = isFloating(scalar) ? high - low : 0;
    std::mt19937_64 random(values);
    for (std::uint64_t done = 0; done < std::min(count, values); ++done)
        storeScalar(scalar, done % 2 == 0 ? high + beyond : low - beyond, at(random() % values));
    const cl::Buffer altered = memory.duplicate();
    m_context.queue.enqueueWriteBuffer(altered, CL_TRUE, 0, content.size(), content.data());
    memory.overwrite(altered);
}

std::uint64_t Surveyor::countSensitiveOutputs(Probe probe, const std::vector<std::uint64_t>& inputs,
                                              const Action& restore, const Action& launch)
{
    restore();
    launch();
    std::map<std::size_t, cl::Buffer> outputs;
    std::uint64_t written = 0;
    for (const auto& [index, mayBeWritten] : m_mayBeWritten) {
        if (!mayBeWritten || std::ranges::count(inputs, index) > 0)
            continue;
        Memory& memory = usedMemory(index);
        outputs[index] = memory.duplicate();
        written += memory.plan().scalars() -
                   m_comparer.census(memory.restoredContent(), outputs[index], memory.plan()).unchanged;
    }
    restore();
    for (const std::uint64_t index : inputs) {
        if (probe == Probe::Scatter)
            scatterExtremes(usedMemory(index), scatteredForEachOutput * written);
        else
            clearMostOf(usedMemory(index));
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
    if (probe != Probe::Overwrites)
        return {countSensitiveOutputs(probe, memory, restore, launch)};
    // One at a time, since a kernel may copy one of them into another.
    std::vector<std::uint64_t> counts;
    for (const std::uint64_t index : memory) {
        restore();
        counts.push_back(countOverwrites(usedMemory(index), launch));
    }
    return counts;
}

} // namespace ndtune
