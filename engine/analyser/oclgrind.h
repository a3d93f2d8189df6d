#pragma once

// Oclgrind's headers have no guards of their own. LLVM is used through its C interface, which compiles quickly.

#include <llvm-c/Core.h>
#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Program.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <string_view>
#include <vector>

namespace ndtune {

/// The C interface's handle of any of LLVM's values.
inline LLVMValueRef irHandle(const void* value)
{
    return static_cast<LLVMValueRef>(const_cast<void*>(value));
}

inline const llvm::Value* irValue(LLVMValueRef value)
{
    return reinterpret_cast<const llvm::Value*>(value);
}

inline std::string_view irName(LLVMValueRef value)
{
    std::size_t length = 0;
    const char* name = LLVMGetValueName2(value, &length);
    return {name, length};
}

/// One of LLVM's linked lists, copied so that its members may be erased.
template <typename Handle>
std::vector<Handle> irList(Handle first, Handle (*next)(Handle))
{
    std::vector<Handle> list;
    for (; first != nullptr; first = next(first))
        list.push_back(first);
    return list;
}

inline std::vector<LLVMValueRef> irInstructions(LLVMValueRef function)
{
    std::vector<LLVMValueRef> all;
    for (LLVMBasicBlockRef block : irList(LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)) {
        for (LLVMValueRef each : irList(LLVMGetFirstInstruction(block), LLVMGetNextInstruction))
            all.push_back(each);
    }
    return all;
}

inline std::vector<LLVMValueRef> irOperands(LLVMValueRef user)
{
    std::vector<LLVMValueRef> operands(static_cast<std::size_t>(LLVMGetNumOperands(user)));
    for (unsigned index = 0; index < operands.size(); ++index)
        operands[index] = LLVMGetOperand(user, index);
    return operands;
}

inline bool irIsVector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

inline unsigned irLanes(LLVMTypeRef type)
{
    return irIsVector(type) ? LLVMGetVectorSize(type) : 1;
}

inline LLVMTypeRef irScalar(LLVMTypeRef type)
{
    return irIsVector(type) ? LLVMGetElementType(type) : type;
}

inline unsigned irBytes(LLVMTypeRef type)
{
    return oclgrind::getTypeSize(reinterpret_cast<const llvm::Type*>(type));
}

/// The name in OpenCL C of the function that an instruction calls. Empty where it is no call.
std::string_view irCallee(LLVMValueRef instruction);

} // namespace ndtune
