#include "engine/opencl/verifier.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/expression/formula.h"
#include "engine/problem/content.h"

#include <algorithm>
#include <set>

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

std::string describeOverrun(const Memory& memory, const Comparer::Finding& finding)
{
    const bool before = finding.first < Memory::guardBytes;
    return formatText("it wrote {} bytes outside {}, from byte {} {}", finding.count, inQuotes(memory.spec().name),
                      before ? Memory::guardBytes - finding.first : finding.first - Memory::guardBytes + 1,
                      before ? "before its start" : "past its end");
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

void Verifier::forget()
{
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
        m_comparer.warmUp(scalar);
        m_expected[index] = std::move(expected);
    }
}

void Verifier::enqueueComparison(Memory& memory, const Expected& expected)
{
    const std::uint64_t scalars = std::min(expected.bytes, memory.plan().bytes) / sizeOf(expected.scalar);
    m_comparer.compare(expected.content, memory.asBuffer(), expected.scalar, std::max<std::uint64_t>(scalars, 1),
                       expected.tolerance);
}

std::string Verifier::explain(Memory& memory, Expected& expected, Comparer::Finding finding)
{
    // Finding the largest expected value means reading them all, so it waits until it matters.
    if (finding.count != 0 && expected.tolerance.ofLargest > 0) {
        expected.tolerance =
            expected.tolerance.scaledTo(expected.scalar, readBuffer(m_context, expected.content, expected.bytes));
        enqueueComparison(memory, expected);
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
    return formatText("{} of {} values of {} differ from the {}; value {} is {:.10g}, not {:.10g}{}", finding.count,
                      memory.plan().scalars(), inQuotes(memory.spec().name),
                      !expected.fromFile      ? "baseline's"
                      : memory.spec().formula ? "formula"
                                              : "reference file",
                      finding.first, valueIn(memory.asBuffer()), valueIn(expected.content),
                      !memory.spec().used && expected.bytes != memory.plan().bytes
                          ? " (if it is scratch space, give it check = false)"
                          : "");
}

std::string Verifier::compareRecords(Pipeline& pipeline, Memory& memory, const Expected& expected) const
{
    const std::string actual = readBuffer(m_context, memory.asBuffer(), usedBytes(pipeline, memory));
    if (sameRecords(readBuffer(m_context, expected.content, expected.bytes), actual, recordBytes(memory)))
        return {};
    return formatText("the {} records of {} are not the {} expected ones, in any order",
                      actual.size() / recordBytes(memory), inQuotes(memory.spec().name),
                      expected.bytes / recordBytes(memory));
}

void Verifier::judge(Pipeline& pipeline, const CheckPlan& plan, Outcome& outcome)
{
    m_comparer.abandon();
    if (!m_hasReference)
        takeReference(pipeline, plan);
    std::vector<std::size_t> guarded;
    std::vector<std::size_t> compared;
    for (const std::size_t index : plan.used) {
        if (pipeline.memory(index)->frontGuardBytes() != 0) {
            m_comparer.inspectGuards(*pipeline.memory(index));
            guarded.push_back(index);
        }
    }
    for (const std::size_t index : plan.outputs) {
        if (m_expected.contains(index) && !pipeline.memory(index)->spec().freeOrder) {
            enqueueComparison(*pipeline.memory(index), m_expected[index]);
            compared.push_back(index);
        }
    }
    const auto findings = m_comparer.collect();

    outcome.checked = true;
    const auto fail = [&](Status status, const std::string& detail) {
        if (outcome.status == Status::Ok && !detail.empty()) {
            outcome.status = status;
            outcome.detail = detail;
        }
    };
    for (std::size_t place = 0; place < guarded.size(); ++place) {
        if (Memory& memory = *pipeline.memory(guarded[place]); findings[place].count != 0) {
            fail(Status::Overrun, describeOverrun(memory, findings[place]));
            memory.renewGuards();
        }
    }
    for (std::size_t place = 0; place < compared.size() && outcome.status == Status::Ok; ++place)
        fail(Status::Wrong,
             explain(*pipeline.memory(compared[place]), m_expected[compared[place]], findings[guarded.size() + place]));
    for (const std::size_t index : plan.outputs) {
        if (m_expected.contains(index) && pipeline.memory(index)->spec().freeOrder)
            fail(Status::Wrong, compareRecords(pipeline, *pipeline.memory(index), m_expected[index]));
    }
    m_hasReference = m_hasReference || outcome.status == Status::Ok;
}

std::string Verifier::expectedBytes(std::size_t memory) const
{
    const auto found = m_expected.find(memory);
    return found == m_expected.end()
               ? ""
               : readBuffer(m_context, found->second.content, found->second.content.getInfo<CL_MEM_SIZE>());
}

} // namespace ndtune
