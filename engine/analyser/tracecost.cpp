#include "engine/analyser/tracecost.h"

#include <algorithm>

namespace ndtune {

namespace {

/// For each lane.
struct OperationCost {
    double instructions = 1;
    double flops = 0;
    bool byLane = true;
};

OperationCost builtinCost(std::string_view name)
{
    // The first prefix that fits counts. What is not listed is a function such as exp or sin.
    static const std::vector<std::pair<std::vector<std::string_view>, OperationCost>> costs{
        {{"get_", "vload", "vstore", "atom", "barrier", "work_group_barrier", "llvm.mem"}, {1, 0, false}},
        {{"read_image", "write_image", "async_"}, {3, 0, false}},
        {{"__", "as_", "prefetch", "printf", "fabs", "llvm.fabs", "shuffle"}, {0, 0}},
        {{"fmax", "fmin", "max", "min", "floor", "ceil", "rint", "trunc", "step"}, {1, 1}},
        {{"llvm.fmuladd", "fma", "mad", "dot"}, {1, 2}},
        {{"convert_", "select",   "bitselect", "is",       "abs",     "any",       "all",
          "mul",      "clz",      "popcount",  "rotate",   "add_sat", "sub_sat",   "hadd",
          "rhadd",    "upsample", "sign",      "copysign", "llvm.",   "mem_fence", "wait_"},
         {1, 0}},
        {{"clamp", "mix", "cross", "round", "fract"}, {2, 2}},
        {{"native_", "half_", "fast_", "rsqrt"}, {4, 1}},
        {{"sqrt", "length", "distance", "normalize"}, {8, 1}},
    };
    for (const auto& [prefixes, cost] : costs) {
        if (std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); }))
            return cost;
    }
    return {20, 1};
}

OperationCost operationCost(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
        return builtinCost(irCallee(instruction));
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
        return {1, 1};
    case LLVMFDiv:
    case LLVMFRem:
        return {8, 1};
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return {LLVMIsConstant(LLVMGetOperand(instruction, 1)) != 0 ? 3.0 : 20.0};
    case LLVMLoad:
    case LLVMStore: {
        // A private array is in registers, or else is charged as memory.
        LLVMValueRef pointer = irOperands(instruction).back();
        return {LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == oclgrind::AddrSpacePrivate ? 0.0 : 1.0, 0, false};
    }
    case LLVMGetElementPtr:
        return {1, 0, false};
    case LLVMPHI:
    case LLVMAlloca:
    case LLVMBitCast:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMFNeg:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return {0};
    default:
        return {};
    }
}

} // namespace

void addCost(LLVMValueRef instruction, bool varies, WorkCounts& work)
{
    constexpr double shareOfUniform = 0.1;
    const OperationCost cost = operationCost(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    const unsigned operandLanes =
        LLVMGetNumOperands(instruction) > 0 ? irLanes(LLVMTypeOf(LLVMGetOperand(instruction, 0))) : 1;
    const double lanes = cost.byLane ? std::max(irLanes(type), operandLanes) : 1;
    work.instructions += cost.instructions * lanes * (varies ? 1 : shareOfUniform);
    const LLVMTypeKind scalar = LLVMGetTypeKind(irScalar(type));
    if (scalar == LLVMHalfTypeKind || scalar == LLVMFloatTypeKind || scalar == LLVMDoubleTypeKind)
        work.flops += cost.flops * lanes;
    if (scalar == LLVMDoubleTypeKind)
        work.doubleFlops += cost.flops * lanes;
}

} // namespace ndtune
