#include "engine/analyser/tracehalves.h"

#include "engine/base/format.h"

#include <algorithm>
#include <memory>

namespace ndtune {

namespace {

bool isHalfValue(LLVMValueRef value)
{
    return LLVMGetTypeKind(irScalar(LLVMTypeOf(value))) == LLVMHalfTypeKind;
}

LLVMTypeRef withScalar(LLVMTypeRef type, LLVMTypeRef scalar)
{
    return irIsVector(type) ? LLVMVectorType(scalar, irLanes(type)) : scalar;
}

/// The mangled name of the same function for floats.
std::string floatOverloadOf(LLVMValueRef call)
{
    std::string name(irCallee(call));
    const std::string_view mangled = irName(LLVMGetCalledValue(call));
    std::string parameters(mangled.substr(mangled.find(name) + name.size()));
    for (std::size_t at = 0; (at = parameters.find("Dh", at)) != std::string::npos;)
        parameters.replace(at, 2, "f");
    if (name.ends_with("_imageh"))
        name.back() = 'f';
    else if (name.starts_with("convert_half"))
        name.replace(0, std::string_view("convert_half").size(), "convert_float");
    else if (name.starts_with("llvm.fmuladd"))
        name = "fma";
    return formatText("_Z{}{}{}", name.size(), name, parameters);
}

class HalfWidener {
public:
    explicit HalfWidener(LLVMModuleRef module)
        : m_module(module), m_context(LLVMGetModuleContext(module)),
          m_builder(LLVMCreateBuilderInContext(m_context), LLVMDisposeBuilder)
    {
    }

    /// Oclgrind knows no constant of the type, so its bits are passed through a call.
    void hideConstants(LLVMValueRef instruction)
    {
        const std::vector<LLVMValueRef> operands = irOperands(instruction);
        for (unsigned index = 0; index < operands.size(); ++index) {
            if (LLVMIsConstant(operands[index]) == 0 || !isHalfValue(operands[index]))
                continue;
            const bool isPhi = LLVMIsAPHINode(instruction) != nullptr;
            moveTo(isPhi ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, index)) : instruction);
            LLVMTypeRef type = LLVMTypeOf(operands[index]);
            LLVMValueRef bits = LLVMConstBitCast(operands[index], withScalar(type, LLVMInt16TypeInContext(m_context)));
            LLVMValueRef opaque = call(formatText("as_half{}", irLanes(type)), type, {bits});
            for (unsigned other = index; other < (isPhi ? operands.size() : index + 1); ++other) {
                if (!isPhi || LLVMGetIncomingBlock(instruction, other) == LLVMGetIncomingBlock(instruction, index))
                    LLVMSetOperand(instruction, other, opaque);
            }
        }
    }

    void widen(LLVMValueRef instruction)
    {
        moveTo(instruction);
        std::vector<LLVMValueRef> operands = irOperands(instruction);
        for (LLVMValueRef& operand : operands)
            operand = isHalfValue(operand) ? convert(widenHalfName, operand, floatsLike(operand)) : operand;
        LLVMValueRef result = onFloats(instruction, operands);
        if (isHalfValue(instruction))
            result = convert(narrowToHalfName, result, LLVMTypeOf(instruction));
        LLVMReplaceAllUsesWith(instruction, result);
        LLVMInstructionEraseFromParent(instruction);
    }

private:
    void moveTo(LLVMValueRef instruction) { LLVMPositionBuilderBefore(m_builder.get(), instruction); }

    LLVMTypeRef floatsLike(LLVMValueRef value) const
    {
        return withScalar(LLVMTypeOf(value), LLVMFloatTypeInContext(m_context));
    }

    LLVMValueRef call(const std::string& name, LLVMTypeRef result, std::vector<LLVMValueRef> arguments)
    {
        std::vector<LLVMTypeRef> types(arguments.size());
        std::ranges::transform(arguments, types.begin(), LLVMTypeOf);
        const auto count = static_cast<unsigned>(arguments.size());
        LLVMTypeRef type = LLVMFunctionType(result, types.data(), count, 0);
        LLVMValueRef function = LLVMGetNamedFunction(m_module, name.c_str());
        if (function == nullptr || LLVMGlobalGetValueType(function) != type)
            function = LLVMAddFunction(m_module, name.c_str(), type);
        return LLVMBuildCall2(m_builder.get(), type, function, arguments.data(), count, "");
    }

    LLVMValueRef convert(std::string_view name, LLVMValueRef value, LLVMTypeRef type)
    {
        return call(formatText("_Z{}{}v{}", name.size(), name, irLanes(type)), type, {value});
    }

    LLVMValueRef onFloats(LLVMValueRef instruction, const std::vector<LLVMValueRef>& operands)
    {
        LLVMTypeRef type = isHalfValue(instruction) ? floatsLike(instruction) : LLVMTypeOf(instruction);
        const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode == LLVMCall)
            return call(floatOverloadOf(instruction), type, {operands.begin(), operands.end() - 1});
        if (opcode == LLVMFCmp)
            return LLVMBuildFCmp(m_builder.get(), LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
        if (opcode == LLVMFNeg)
            return LLVMBuildFNeg(m_builder.get(), operands[0], "");
        if (LLVMIsACastInst(instruction) != nullptr)
            return LLVMBuildCast(m_builder.get(), opcode, operands[0], type, "");
        return LLVMBuildBinOp(m_builder.get(), opcode, operands[0], operands[1], "");
    }

    LLVMModuleRef m_module;
    LLVMContextRef m_context;
    std::unique_ptr<LLVMOpaqueBuilder, decltype(&LLVMDisposeBuilder)> m_builder;
};

bool computesWithHalves(LLVMValueRef instruction)
{
    if (!isHalfValue(instruction) && std::ranges::none_of(irOperands(instruction), isHalfValue))
        return false;
    const std::string_view callee = irCallee(instruction);
    for (const std::string_view moves : {"vload", "vstore", "as_", "shuffle", "printf"}) {
        if (callee.starts_with(moves))
            return false;
    }
    return !callee.empty() || LLVMIsABinaryOperator(instruction) != nullptr ||
           LLVMIsAFCmpInst(instruction) != nullptr || LLVMIsAUnaryOperator(instruction) != nullptr ||
           (LLVMIsACastInst(instruction) != nullptr && LLVMIsABitCastInst(instruction) == nullptr);
}

} // namespace

void computeHalvesAsFloats(LLVMValueRef kernel)
{
    HalfWidener widener(LLVMGetGlobalParent(kernel));
    for (LLVMValueRef instruction : irInstructions(kernel)) {
        widener.hideConstants(instruction);
        if (computesWithHalves(instruction))
            widener.widen(instruction);
    }
}

} // namespace ndtune
