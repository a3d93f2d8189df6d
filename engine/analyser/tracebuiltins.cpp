#include "engine/analyser/tracebuiltins.h"

#include "engine/analyser/tracehalves.h"
#include "engine/data/elementtype.h"

#include <algorithm>

namespace ndtune {

namespace {

void returnZero(oclgrind::WorkItem* /*item*/, const llvm::CallInst* /*call*/, const std::string& /*name*/,
                const std::string& /*overload*/, oclgrind::TypedValue& result, void* /*unused*/)
{
    std::fill_n(result.data, result.size * result.num, 0);
}

template <Scalar From, Scalar To>
void convertLanes(oclgrind::WorkItem* item, const llvm::CallInst* call, const std::string& /*name*/,
                  const std::string& /*overload*/, oclgrind::TypedValue& result, void* /*unused*/)
{
    const auto* from = reinterpret_cast<const char*>(item->getOperand(irValue(LLVMGetOperand(irHandle(call), 0))).data);
    for (std::size_t lane = 0; lane < result.num; ++lane)
        storeScalar(To, loadScalar(From, from + lane * sizeOf(From)),
                    reinterpret_cast<char*>(result.data) + lane * sizeOf(To));
}

void copyShare(oclgrind::WorkItem* item, const llvm::CallInst* call, const std::string& name,
               const std::string& overload, oclgrind::TypedValue& result, void* globalMemory)
{
    constexpr std::uint64_t maxElements = 1 << 20;
    const auto argument = [&](unsigned index) {
        return item->getOperand(irValue(LLVMGetOperand(irHandle(call), index))).getUInt();
    };
    LLVMTypeRef target = LLVMTypeOf(LLVMGetOperand(irHandle(call), 0));
    const bool toLocal = LLVMGetPointerAddressSpace(target) == oclgrind::AddrSpaceLocal;
    const std::uint64_t stride = name == "async_work_group_strided_copy" ? argument(3) : 1;
    oclgrind::Memory* from = static_cast<oclgrind::Memory*>(globalMemory);
    oclgrind::Memory* to = item->getWorkGroup()->getLocalMemory();
    if (!toLocal)
        std::swap(from, to);

    const oclgrind::Size3 size = item->getWorkGroup()->getGroupSize();
    const oclgrind::Size3 id = item->getLocalID();
    std::vector<unsigned char> element(irBytes(LLVMGetElementType(target)));
    const std::uint64_t count = std::min(argument(2), maxElements);
    for (std::uint64_t index = id.x + size.x * (id.y + size.y * id.z); index < count;
         index += size.x * size.y * size.z) {
        from->load(element.data(), argument(1) + index * element.size() * (toLocal ? stride : 1), element.size());
        to->store(element.data(), argument(0) + index * element.size() * (toLocal ? 1 : stride), element.size());
    }
    returnZero(item, call, name, overload, result, nullptr);
}

} // namespace

void installTraceBuiltins(const oclgrind::Context& context)
{
    for (const char* name : {"barrier", "work_group_barrier", "wait_group_events", "printf"})
        oclgrind::workItemBuiltins[name] = {returnZero, nullptr};
    for (const char* name : {"async_work_group_copy", "async_work_group_strided_copy"})
        oclgrind::workItemBuiltins[name] = {copyShare, context.getGlobalMemory()};
    oclgrind::workItemBuiltins[widenHalfName] = {convertLanes<Scalar::Half, Scalar::Float>, nullptr};
    oclgrind::workItemBuiltins[narrowToHalfName] = {convertLanes<Scalar::Float, Scalar::Half>, nullptr};
}

bool isTraceableBuiltin(std::string_view name)
{
    return oclgrind::workItemBuiltins.contains(std::string(name)) ||
           std::ranges::any_of(oclgrind::workItemPrefixBuiltins,
                               [&](const auto& builtin) { return name.starts_with(builtin.first); });
}

} // namespace ndtune
