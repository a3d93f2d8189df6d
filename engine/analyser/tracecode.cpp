#include "engine/analyser/tracecode.h"

#include "engine/analyser/tracecost.h"
#include "engine/base/text.h"

#include <llvm-c/DebugInfo.h>

#include <algorithm>
#include <set>
#include <utility>

namespace ndtune {

namespace {

/// What a value is computed from.
enum ValueSource : unsigned { FromPosition = 1, FromData = 2 };
using ValueSources = std::unordered_map<LLVMValueRef, unsigned>;

bool isPointerValue(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool asksForGroup(std::string_view callee)
{
    return callee.starts_with("get_local_") || callee == "get_group_id" || callee == "get_num_groups" ||
           callee == "get_enqueued_local_size";
}

unsigned ownSource(LLVMValueRef instruction)
{
    const std::string_view callee = irCallee(instruction);
    if (callee.starts_with("get_"))
        return callee.ends_with("_id") ? FromPosition : 0U;
    const bool loads = LLVMIsALoadInst(instruction) != nullptr ||
                       (!callee.empty() && std::ranges::any_of(irOperands(instruction), [](LLVMValueRef operand) {
                           return isPointerValue(operand) && LLVMIsAFunction(operand) == nullptr;
                       }));
    return loads && !callee.starts_with("__translate_sampler") ? FromData : 0U;
}

ValueSources sourcesOf(const std::vector<LLVMValueRef>& instructions)
{
    ValueSources sources;
    for (LLVMValueRef instruction : instructions)
        sources[instruction] = ownSource(instruction);
    for (bool grew = true; std::exchange(grew, false);) {
        for (LLVMValueRef instruction : instructions) {
            unsigned all = sources[instruction];
            for (LLVMValueRef operand : irOperands(instruction))
                all |= sources[operand];
            grew = std::exchange(sources[instruction], all) != all || grew;
        }
    }
    return sources;
}

/// The operands that decide which bytes an instruction touches.
std::vector<LLVMValueRef> addressOperands(LLVMValueRef instruction)
{
    std::vector<LLVMValueRef> operands = irOperands(instruction);
    const std::string_view callee = irCallee(instruction);
    if (LLVMIsAStoreInst(instruction) != nullptr || callee.starts_with("vstore"))
        return {operands.begin() + 1, operands.end()};
    if (callee.starts_with("write_image"))
        return {operands[1]};
    if (callee.starts_with("atom"))
        return {operands[0]};
    return ownSource(instruction) == FromData ? operands : std::vector<LLVMValueRef>();
}

void noteColumn(CodeStep& step)
{
    const bool stores = LLVMIsAStoreInst(step.instruction) != nullptr;
    if (!stores && LLVMIsALoadInst(step.instruction) == nullptr)
        return;
    LLVMValueRef element = LLVMIsAGetElementPtrInst(LLVMGetOperand(step.instruction, stores ? 1 : 0));
    LLVMValueRef row = element != nullptr ? LLVMIsAGetElementPtrInst(LLVMGetOperand(element, 0)) : nullptr;
    // Running along all of an array as a[0][i] is a habit, not a slip.
    if (row == nullptr || LLVMGetNumOperands(element) != 3 || LLVMIsConstant(irOperands(row).back()) != 0)
        return;
    if (LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(row)); LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        step.column = LLVMGetOperand(element, 2);
        step.columns = LLVMGetArrayLength(type);
    }
}

CodeStep::Kind stepKindOf(std::string_view callee)
{
    if (callee == "barrier" || callee == "work_group_barrier" || callee == "wait_group_events")
        return CodeStep::Kind::Barrier;
    return callee.starts_with("read_image") || callee.starts_with("write_image") ? CodeStep::Kind::ImageAccess
                                                                                 : CodeStep::Kind::Other;
}

std::string fileOfScope(LLVMMetadataRef scope)
{
    unsigned length = 0;
    const char* name = LLVMDIFileGetFilename(LLVMDIScopeGetFile(scope), &length);
    return {name, length};
}

void collectVariables(LLVMValueRef pointer, std::set<LLVMValueRef>& seen, std::set<LLVMValueRef>& variables)
{
    if (!seen.insert(pointer).second)
        return;
    if (LLVMIsAGetElementPtrInst(pointer) == nullptr && LLVMIsABitCastInst(pointer) == nullptr &&
        LLVMIsAConstantExpr(pointer) == nullptr && LLVMIsAPHINode(pointer) == nullptr &&
        LLVMIsASelectInst(pointer) == nullptr) {
        variables.insert(pointer);
        return;
    }
    for (LLVMValueRef operand : irOperands(pointer)) {
        if (isPointerValue(operand))
            collectVariables(operand, seen, variables);
    }
}

} // namespace

KernelCode::KernelCode(LLVMValueRef kernel)
{
    if (LLVMMetadataRef subprogram = LLVMGetSubprogram(kernel))
        place = {fileOfScope(subprogram), LLVMDISubprogramGetLine(subprogram)};
    ValueSources sources = sourcesOf(irInstructions(kernel));
    std::uint64_t steps = 0;
    for (LLVMBasicBlockRef handle : irList(LLVMGetFirstBasicBlock(kernel), LLVMGetNextBasicBlock)) {
        blockNumbers[handle] = static_cast<std::uint32_t>(blocks.size());
        CodeBlock& block = blocks.emplace_back();
        for (LLVMValueRef instruction : irList(LLVMGetFirstInstruction(handle), LLVMGetNextInstruction)) {
            CodeStep& step =
                block.steps.emplace_back(CodeStep{instruction, stepKindOf(irCallee(instruction)), steps++});
            for (LLVMValueRef operand : addressOperands(instruction))
                step.addressFromData = step.addressFromData || (sources[operand] & FromData) != 0;
            noteColumn(step);
            addCost(instruction, sources[instruction] != 0, block.work);
            block.work.barriers += step.kind == CodeStep::Kind::Barrier ? 1 : 0;
            addressesFromData = addressesFromData || step.addressFromData;
            usesGroup = usesGroup || asksForGroup(irCallee(instruction));
        }
        const unsigned branch = sources[LLVMGetBasicBlockTerminator(handle)];
        branchesVary = branchesVary || branch != 0;
        branchesOnData = branchesOnData || (branch & FromData) != 0;
        hasBarriers = hasBarriers || block.work.barriers > 0;
    }
    usesGroup = usesGroup || hasBarriers;
}

Place KernelCode::placeOf(LLVMValueRef instruction) const
{
    // An instruction that was moved out of a loop has no line, and takes that of its use.
    for (int distance = 0; distance < 4 && instruction != nullptr; ++distance) {
        for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction); at != nullptr;
             at = LLVMDILocationGetInlinedAt(at)) {
            if (LLVMDILocationGetLine(at) != 0 && fileOfScope(LLVMDILocationGetScope(at)) == place.file)
                return {place.file, LLVMDILocationGetLine(at)};
        }
        LLVMUseRef use = LLVMGetFirstUse(instruction);
        instruction = use != nullptr ? LLVMIsAInstruction(LLVMGetUser(use)) : nullptr;
    }
    return place;
}

LLVMValueRef accessedVariable(LLVMValueRef instruction, unsigned addressSpace, AccessKind kind,
                              const std::function<bool(LLVMValueRef)>& isReached)
{
    std::vector<LLVMValueRef> pointers = addressOperands(instruction);
    std::erase_if(pointers, [&](LLVMValueRef operand) {
        if (!isPointerValue(operand) || LLVMIsAFunction(operand) != nullptr)
            return true;
        const unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(operand));
        return (space == oclgrind::AddrSpaceConstant ? unsigned{oclgrind::AddrSpaceGlobal} : space) != addressSpace;
    });
    if (pointers.empty())
        return nullptr;
    // A copy names its target first.
    std::set<LLVMValueRef> seen;
    std::set<LLVMValueRef> variables;
    collectVariables(kind == AccessKind::Load ? pointers.back() : pointers.front(), seen, variables);
    if (isReached && variables.size() > 1)
        std::erase_if(variables, std::not_fn(isReached));
    LLVMValueRef only = variables.size() == 1 ? *variables.begin() : nullptr;
    return LLVMIsAInstruction(only) != nullptr && LLVMIsAAllocaInst(only) == nullptr ? nullptr : only;
}

std::string variableName(LLVMValueRef variable)
{
    if (variable == nullptr)
        return "(unnamed)";
    // Clang writes "kernel.tile" for a variable of a kernel, and LLVM adds to a private array's name, as in "sums.i".
    const auto parts = split(irName(variable), ".");
    const auto last = std::ranges::find_if(parts.rbegin(), parts.rend(), isIdentifier);
    return std::string(LLVMIsAGlobalVariable(variable) != nullptr && last != parts.rend() ? *last : parts.front());
}

} // namespace ndtune
