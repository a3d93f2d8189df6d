#include "engine/opencl/verifier.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/expression/formula.h"
#include "engine/problem/content.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace ndtune {

namespace {

std::uint64_t recordBytes(const Memory& memory)
{
    return memory.plan().type.bytes() * (memory.spec().record ? memory.spec().record.count({}, 1) : 1);
}

/// The bytes of a buffer that its counter says are in use.
std::uint64_t usedBytes(Pipeline& pipeline, const Memory& memory)
{
    Memory* counter = memory.spec().used ? pipeline.memory(*memory.spec().used) : nullptr;
    if (counter == nullptr || counter->plan().bytes < sizeof(cl_uint))
        return memory.plan().bytes;
    const auto records = static_cast<std::uint64_t>(loadScalar(Scalar::UInt, counter->read().data()));
    return std::min(records, memory.plan().bytes / recordBytes(memory)) * recordBytes(memory);
}

/// The memory's content, with the host's values wherever its formula was worked out.
std::string formulaOutput(Pipeline& pipeline, Memory& memory)
{
    std::map<std::size_t, std::string> inputs;
    const auto input = [&](std::size_t index) {
        Memory& source = *pipeline.memory(index);
        return FormulaInput{source.plan().type.scalar, inputs[index] = source.readInitial()};
    };
    const Scalar scalar = memory.plan().type.scalar;
    std::string content = memory.read();
    for (const auto& [index, value] : sampleFormula(memory.spec().formula, memory.plan().scalars(), input))
        storeScalar(scalar, value, &content[index * sizeOf(scalar)]);
    return content;
}

Totals totalsOf(Memory& memory, const std::string& content)
{
    const Scalar scalar = memory.plan().type.scalar;
    return combinePartials(memory.spec().reduction, recordBytes(memory) / sizeOf(scalar), {scalar, content},
                           memory.readInitial());
}

struct DamagedGuard {
    const Memory* memory = nullptr;
    Comparer::Finding finding;

    bool isInFront() const { return finding.first < guardBytes; }
    /// A long overrun goes on into the front guard of whatever lies next in memory, which may be an input.
    auto likelihood() const { return std::tuple(memory->hasChanged(), !isInFront(), finding.first > 0); }
};

std::string describeOverrun(const std::vector<DamagedGuard>& damaged)
{
    const DamagedGuard& guard = *std::ranges::max_element(damaged, {}, &DamagedGuard::likelihood);
    const auto& [count, first] = guard.finding;
    const std::string name = inQuotes(guard.memory->spec().name);
    if (!guard.memory->hasChanged())
        return formatText("it wrote far outside a buffer: {} bytes landed beside {}, which it only reads", count, name);
    return formatText("it wrote {} bytes outside {}, from byte {} {}", count, name,
                      guard.isInFront() ? guardBytes - first : first - guardBytes + 1,
                      guard.isInFront() ? "before its start" : "past its end");
}

std::string describeMismatch(const Mismatch& mismatch, const MemorySpec& spec, bool fromFile)
{
    if (mismatch.count == 0)
        return {};
    const bool combined = spec.reduction != MemorySpec::Reduction::None;
    return formatText("{} of {} values of {}{} differ from the {}; value {} is {:.10g}, not {:.10g}", mismatch.count,
                      mismatch.of, combined ? "the " + toString(spec.reduction) + " of " : "", inQuotes(spec.name),
                      !fromFile      ? "baseline's"
                      : spec.formula ? "formula"
                                     : "reference file",
                      mismatch.first, mismatch.actual, mismatch.expected);
}

} // namespace

CheckPlan planCheck(const Problem& problem, Pipeline& pipeline, const Scope& scope)
{
    CheckPlan plan{.end = scope.end};
    std::set<std::size_t> used;
    std::set<std::size_t> outputs;
    for (std::size_t index = scope.first; index < plan.end; ++index) {
        const Stage* stage = pipeline.stage(index);
        if (stage == nullptr)
            continue;
        used.insert(stage->uses().begin(), stage->uses().end());
        for (const std::size_t memory : stage->writes()) {
            if (problem.memory[memory].check)
                outputs.insert(memory);
            else if (problem.stages[index].untilZero != memory)
                plan.end = problem.stages.size();
        }
    }
    plan.used.assign(used.begin(), used.end());
    plan.outputs.assign(outputs.begin(), outputs.end());
    for (const std::size_t memory : outputs) {
        bool final = problem.memory[memory].reference || problem.memory[memory].formula;
        for (std::size_t index = plan.end; final && index < problem.stages.size(); ++index)
            final =
                pipeline.stage(index) == nullptr || std::ranges::count(pipeline.stage(index)->writes(), memory) == 0;
        if (final)
            plan.final.push_back(memory);
    }
    return plan;
}

void Verifier::reset(PaddingMasks masks)
{
    m_masks = std::move(masks);
    m_expected.clear();
    m_hasReference = false;
}

void Verifier::takeReference(Pipeline& pipeline, const CheckPlan& plan)
{
    m_expected.clear();
    for (const std::size_t index : plan.outputs) {
        Memory& memory = *pipeline.memory(index);
        const Scalar scalar = memory.plan().type.scalar;
        Expected expected{memory.duplicate(), scalar, usedBytes(pipeline, memory), toleranceOf(memory.spec(), scalar),
                          std::ranges::count(plan.final, index) > 0};
        if (expected.fromFile) {
            const std::string content = memory.spec().formula
                                            ? formulaOutput(pipeline, memory)
                                            : fileContent(memory.spec().reference, memory.spec(), memory.plan());
            m_context.queue.enqueueWriteBuffer(expected.content, CL_TRUE, 0, content.size(), content.data());
        }
        if (memory.spec().reduction != MemorySpec::Reduction::None)
            expected.totals = totalsOf(memory, readBuffer(m_context, expected.content, memory.plan().bytes));
        m_comparer.warmUp(scalar);
        m_expected[index] = std::move(expected);
    }
}

const std::string& Verifier::paddingMask(const Memory& memory, std::size_t index) const
{
    const auto given = m_masks.find(index);
    return given != m_masks.end() ? given->second : memory.paddingMask();
}

void Verifier::enqueueComparison(Memory& memory, std::size_t index)
{
    const Expected& expected = m_expected.at(index);
    const std::uint64_t scalars = std::min(expected.bytes, memory.plan().bytes) / sizeOf(expected.scalar);
    m_comparer.compare(expected.content, memory.asBuffer(), expected.scalar, std::max<std::uint64_t>(scalars, 1),
                       expected.tolerance, paddingMask(memory, index));
}

std::string Verifier::explain(Memory& memory, std::size_t index, Comparer::Finding finding)
{
    Expected& expected = m_expected.at(index);
    // Finding the largest expected value means reading them all, so it waits until it matters.
    if (finding.count != 0 && expected.tolerance.ofLargest > 0) {
        expected.tolerance =
            expected.tolerance.scaledTo(expected.scalar, readBuffer(m_context, expected.content, expected.bytes));
        enqueueComparison(memory, index);
        finding = m_comparer.collect().front();
    }
    if (finding.count == 0)
        return {};
    const std::size_t size = sizeOf(expected.scalar);
    const auto valueIn = [&](const cl::Buffer& buffer) {
        std::array<char, sizeof(double)> bytes{};
        m_context.queue.enqueueReadBuffer(buffer, CL_TRUE, finding.first * size, size, bytes.data());
        return loadScalar(expected.scalar, bytes.data());
    };
    const Mismatch mismatch{finding.count, memory.plan().scalars(), finding.first, valueIn(memory.asBuffer()),
                            valueIn(expected.content)};
    const bool mayBeScratch = !memory.spec().used && expected.bytes != memory.plan().bytes;
    return describeMismatch(mismatch, memory.spec(), expected.fromFile) +
           (mayBeScratch ? " (if it is scratch space, give it check = false)" : "");
}

std::string Verifier::compareOnHost(Pipeline& pipeline, std::size_t index) const
{
    Memory& memory = *pipeline.memory(index);
    const MemorySpec& spec = memory.spec();
    const Expected& expected = m_expected.at(index);
    const Scalar scalar = memory.plan().type.scalar;
    const std::string actual = readBuffer(m_context, memory.asBuffer(), usedBytes(pipeline, memory));
    if (spec.reduction != MemorySpec::Reduction::None) {
        const Tolerance tolerance = coarserTolerance(spec, expected.scalar, scalar);
        return describeMismatch(compareTotals(expected.totals, totalsOf(memory, actual), tolerance), spec,
                                expected.fromFile);
    }
    if (!spec.freeOrder) {
        const std::string right = readBuffer(m_context, expected.content, expected.bytes);
        return describeMismatch(
            compareAcrossTypes(spec, {expected.scalar, right}, {scalar, actual}, paddingMask(memory, index)), spec,
            expected.fromFile);
    }
    const std::size_t expectedLength = expected.bytes / sizeOf(expected.scalar) * sizeOf(scalar);
    if (sameRecords(expectedBytes(index, scalar).substr(0, expectedLength), actual, recordBytes(memory)))
        return {};
    return formatText("the {} records of {} are not the {} expected ones, in any order",
                      actual.size() / recordBytes(memory), inQuotes(spec.name), expectedLength / recordBytes(memory));
}

void Verifier::judge(Pipeline& pipeline, const CheckPlan& plan, Outcome& outcome)
{
    m_comparer.abandon();
    if (!m_hasReference)
        takeReference(pipeline, plan);
    std::vector<const Memory*> guarded;
    std::vector<std::size_t> onDevice;
    std::vector<std::size_t> onHost;
    for (const std::size_t index : plan.used) {
        if (pipeline.memory(index)->frontGuardBytes() != 0)
            m_comparer.inspectGuards(*guarded.emplace_back(pipeline.memory(index)));
    }
    for (const std::size_t index : plan.outputs) {
        Memory& memory = *pipeline.memory(index);
        if (!m_expected.contains(index))
            continue;
        const bool isPlain = !memory.spec().freeOrder && memory.spec().reduction == MemorySpec::Reduction::None &&
                             memory.plan().type.scalar == m_expected[index].scalar;
        (isPlain ? onDevice : onHost).push_back(index);
        if (isPlain)
            enqueueComparison(memory, index);
    }
    const auto findings = m_comparer.collect();

    outcome.checked = true;
    std::vector<DamagedGuard> damaged;
    for (std::size_t place = 0; place < guarded.size(); ++place) {
        if (findings[place].count != 0)
            damaged.push_back({guarded[place], findings[place]});
    }
    if (!damaged.empty()) {
        outcome.status = Status::Overrun;
        outcome.detail = describeOverrun(damaged);
        pipeline.forEachMemory(&Memory::writeGuards);
        return;
    }
    for (std::size_t place = 0; place < onDevice.size() && outcome.detail.empty(); ++place)
        outcome.detail = explain(*pipeline.memory(onDevice[place]), onDevice[place], findings[guarded.size() + place]);
    for (std::size_t place = 0; place < onHost.size() && outcome.detail.empty(); ++place)
        outcome.detail = compareOnHost(pipeline, onHost[place]);
    outcome.status = outcome.detail.empty() ? Status::Ok : Status::Wrong;
    m_hasReference = m_hasReference || outcome.status == Status::Ok;
}

std::string Verifier::expectedBytes(std::size_t memory, Scalar scalar) const
{
    const auto found = m_expected.find(memory);
    if (found == m_expected.end())
        return {};
    const Expected& expected = found->second;
    std::string bytes = readBuffer(m_context, expected.content, expected.content.getInfo<CL_MEM_SIZE>());
    if (scalar == expected.scalar)
        return bytes;
    const TypedBytes values{expected.scalar, bytes};
    std::string converted(values.size() * sizeOf(scalar), '\0');
    for (std::size_t index = 0; index < values.size(); ++index)
        storeScalar(scalar, values[index], &converted[index * sizeOf(scalar)]);
    return converted;
}

} // namespace ndtune
