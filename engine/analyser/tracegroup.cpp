#include "engine/analyser/tracegroup.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ndtune {

namespace {

constexpr std::uint64_t costOfItem = 20;
constexpr std::uint64_t costOfPage = 40;

Size3 sizeOfGroup(const oclgrind::KernelInvocation& launch, const Size3& id)
{
    Size3 size{};
    for (unsigned axis = 0; axis < 3; ++axis) {
        const std::uint64_t whole = launch.getLocalSize()[axis];
        size[axis] = std::min(whole, launch.getGlobalSize()[axis] - id[axis] * whole);
    }
    return size;
}

void presetLocalMemory(const oclgrind::Kernel& kernel, const oclgrind::WorkGroup& group, std::uint32_t word)
{
    for (auto value = kernel.values_begin(); value != kernel.values_end(); ++value) {
        LLVMTypeRef type = LLVMTypeOf(irHandle(value->first));
        if (LLVMGetTypeKind(type) != LLVMPointerTypeKind ||
            LLVMGetPointerAddressSpace(type) != oclgrind::AddrSpaceLocal)
            continue;
        const auto* buffer = group.getLocalMemory()->getBuffer(group.getLocalMemoryAddress(value->first));
        for (std::size_t byte = 0; byte < buffer->size; ++byte)
            buffer->data[byte] = static_cast<unsigned char>(word >> byte % 4 * 8);
    }
}

} // namespace

GroupRun::GroupRun(const oclgrind::KernelInvocation& launch, const KernelCode& code, AccessRecorder& recorder,
                   const Size3& id, const GroupConditions& conditions)
    : m_code(code), m_recorder(recorder), m_backward(conditions.backward), m_log{id, sizeOfGroup(launch, id)},
      m_group(&launch, {id[0], id[1], id[2]}, {m_log.size[0], m_log.size[1], m_log.size[2]})
{
    presetLocalMemory(*launch.getKernel(), m_group, conditions.localWord);
    for (std::uint64_t index = 0; index < volume(m_log.size); ++index) {
        oclgrind::WorkItem* item = m_group.getWorkItem({index, m_group.getGroupSize()});
        const oclgrind::Size3 globalId = item->getGlobalID();
        m_cursors.push_back({item});
        m_log.items.push_back({{globalId.x, globalId.y, globalId.z}});
        m_spent += costOfItem;
    }
}

void GroupRun::advance(std::size_t index, std::uint64_t instructions)
{
    Cursor& cursor = m_cursors[index];
    ItemLog& log = m_log.items[index];
    AccessRecorder::Position& position = m_recorder.position;
    position = {.item = cursor.item,
                .group = &m_log,
                .access = {.item = static_cast<std::uint32_t>(index),
                           .phase = m_phase,
                           .unsynchronised = cursor.unsynchronised}};
    for (const std::uint64_t end = m_spent + instructions;
         m_spent < end && !log.finished && cursor.barrier == nullptr;) {
        if (cursor.rest.empty()) {
            log.path.push_back(m_code.blockNumbers.at(cursor.item->getCurrentBlock()));
            cursor.rest = m_code.blocks[log.path.back()].steps;
        }
        const CodeStep& step = cursor.rest.front();
        cursor.rest = cursor.rest.subspan(1);
        position.step = &step;
        position.access.visit = static_cast<std::uint32_t>(log.path.size() - 1);
        if (step.kind == CodeStep::Kind::ImageAccess)
            m_recorder.checkImageAccess();
        const std::size_t logged = m_log.accesses.size();
        log.finished = cursor.item->step() == oclgrind::WorkItem::FINISHED;
        m_spent += 1 + (m_log.accesses.size() - logged) + costOfPage * std::exchange(m_recorder.filledPages, 0);
        if (std::exchange(m_recorder.loadFailed, false)) {
            const oclgrind::TypedValue result = cursor.item->getOperand(irValue(step.instruction));
            std::fill_n(result.data, result.size * result.num, 0);
        }
        if (step.kind == CodeStep::Kind::Barrier)
            cursor.barrier = &step;
    }
}

/// False where nobody waits.
bool GroupRun::releaseBarrier()
{
    const auto first = std::ranges::find_if(m_cursors, &Cursor::barrier);
    if (first == m_cursors.end())
        return false;
    const auto waiting = static_cast<std::size_t>(std::ranges::count(m_cursors, first->barrier, &Cursor::barrier));
    // After one such barrier the work-items are out of step, and later ones would be blamed wrongly.
    if (waiting != m_cursors.size() && m_log.divergentBarriers.empty())
        m_log.divergentBarriers.push_back(
            {.kind = HazardKind::BarrierDivergence,
             .place = m_code.placeOf(first->barrier->instruction),
             .workItem = m_log.items[static_cast<std::size_t>(first - m_cursors.begin())].globalId});
    for (Cursor& cursor : m_cursors)
        cursor.barrier = nullptr;
    ++m_phase;
    return true;
}

/// False where the budget ends first.
bool GroupRun::runTogether(std::uint64_t budget)
{
    constexpr std::uint64_t leastTurn = 200;
    std::vector<std::size_t> ready;
    for (const std::uint64_t end = m_spent + budget;;) {
        ready.clear();
        for (std::size_t index = 0; index < m_cursors.size(); ++index) {
            if (!m_log.items[index].finished && m_cursors[index].barrier == nullptr)
                ready.push_back(index);
        }
        if (ready.empty()) {
            if (releaseBarrier())
                continue;
            return true;
        }
        if (m_spent >= end)
            return false;
        if (m_backward)
            std::ranges::reverse(ready);
        const std::uint64_t turn = std::max(leastTurn, (end - m_spent) / ready.size());
        for (const std::size_t index : ready)
            advance(index, turn);
    }
}

void GroupRun::finishAlone(const GroupBudget& budget)
{
    std::vector<std::size_t> unfinished;
    for (std::size_t index = 0; index < m_cursors.size(); ++index) {
        if (!m_log.items[index].finished)
            unfinished.push_back(index);
    }
    // The last work-item is the likeliest to overrun, and the first to write the group's result.
    std::rotate(unfinished.begin(), unfinished.end() - 1, unfinished.end());
    const std::uint64_t end = m_spent + budget.alone;
    std::size_t finished = 0;
    for (const std::size_t index :
         std::span(unfinished).first(std::min<std::size_t>(unfinished.size(), budget.lanes + 1))) {
        Cursor& cursor = m_cursors[index];
        while (m_spent < end && !m_log.items[index].finished) {
            cursor.unsynchronised = std::exchange(cursor.barrier, nullptr) != nullptr || cursor.unsynchronised;
            advance(index, end - m_spent);
        }
        finished += m_log.items[index].finished ? 1 : 0;
    }
    // Those that finished stand for the rest. Where none did, the one that came furthest does.
    const std::size_t models = std::max<std::size_t>(finished, 1);
    for (std::size_t rank = 0; rank < unfinished.size(); ++rank)
        m_log.items[unfinished[rank]].weight =
            rank < models ? static_cast<double>(unfinished.size()) / static_cast<double>(models) : 0;
}

GroupLog GroupRun::run(const GroupBudget& budget)
{
    m_log.cutShort = !runTogether(budget.together);
    for (ItemLog& item : m_log.items)
        item.sharedVisits = item.path.size() - (item.finished || item.path.empty() ? 0 : 1);
    if (m_log.cutShort)
        finishAlone(budget);
    return std::move(m_log);
}

} // namespace ndtune
