#include "engine/analyser/tracearguments.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <cstring>

namespace ndtune {

namespace {

template <typename Number>
std::string bytesOfNumber(Number number)
{
    return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

std::string numbersAs(LLVMTypeRef type, const std::vector<Value>& numbers)
{
    const LLVMTypeKind kind = LLVMGetTypeKind(irScalar(type));
    const std::size_t size = irBytes(irScalar(type));
    std::string bytes(irBytes(type), '\0');
    for (std::size_t lane = 0; lane < irLanes(type); ++lane) {
        const Value& value = numbers[std::min(lane, numbers.size() - 1)];
        const double real = toNumber(value).value_or(0);
        const auto* whole = std::get_if<std::int64_t>(&value);
        char* target = &bytes[lane * size];
        if (kind == LLVMIntegerTypeKind && whole != nullptr)
            std::memcpy(target, whole, size);
        else if (kind == LLVMIntegerTypeKind)
            bytesOfNumber(real < 0x1p63 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(real))
                                        : static_cast<std::uint64_t>(real))
                .copy(target, size);
        else if (kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
            storeScalar(size == 2 ? Scalar::Half : size == 4 ? Scalar::Float : Scalar::Double, real, target);
        else
            return {};
    }
    return bytes;
}

/// Empty where the argument is of another kind than the kernel declares.
std::string argumentBytes(const oclgrind::Kernel& kernel, unsigned position, const TracedArgument& argument,
                          const TraceMemory& memory)
{
    using Kind = TracedArgument::Kind;
    const std::string declared = kernel.getArgumentTypeName(position).str();
    const bool takesImage = kernel.getArgumentAccessQualifier(position) != CL_KERNEL_ARG_ACCESS_NONE;
    const unsigned space = kernel.getArgumentAddressQualifier(position);
    if (declared == "sampler_t" || argument.kind == Kind::Sampler)
        return argument.kind == Kind::Sampler && declared == "sampler_t"
                   ? bytesOfNumber(static_cast<std::uint32_t>(argument.number))
                   : "";
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(irHandle(kernel.getFunction()), position));
        const std::string bytes = argument.kind == Kind::Numbers ? numbersAs(type, argument.numbers) : argument.bytes;
        return bytes.size() == kernel.getArgumentSize(position) ? bytes : "";
    }
    // A capture cannot always tell a null pointer from local memory or from bytes.
    if (argument.kind != Kind::Memory)
        return takesImage || argument.kind == Kind::Numbers || space == CL_KERNEL_ARG_ADDRESS_LOCAL
                   ? ""
                   : bytesOfNumber(std::size_t{0});
    if (takesImage == memory.described()[argument.number].image.channels.empty() ||
        space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return {};
    return takesImage ? bytesOfNumber(&memory.image(argument.number))
                      : bytesOfNumber(memory.addressOf(argument.number));
}

} // namespace

void setTracedArguments(oclgrind::Kernel& kernel, const std::vector<TracedArgument>& arguments,
                        const TraceMemory& memory)
{
    constexpr std::uint64_t maxLocalBytes = 64 << 20;
    if (arguments.size() != kernel.getNumArguments())
        throw Error(formatText("the kernel takes {} arguments, but 'args' gives {}", kernel.getNumArguments(),
                               arguments.size()));
    for (unsigned position = 0; position < arguments.size(); ++position) {
        const TracedArgument& argument = arguments[position];
        if (argument.kind == TracedArgument::Kind::Local && argument.number <= maxLocalBytes &&
            kernel.getArgumentAddressQualifier(position) == CL_KERNEL_ARG_ADDRESS_LOCAL) {
            kernel.setArgument(position, {static_cast<unsigned>(argument.number), 1, nullptr});
            continue;
        }
        std::string bytes = argumentBytes(kernel, position, argument, memory);
        if (bytes.empty())
            throw Error(formatText("argument {}, {}, is not of the kind that the kernel declares", position + 1,
                                   inQuotes(kernel.getArgumentName(position).str())));
        kernel.setArgument(position,
                           {static_cast<unsigned>(bytes.size()), 1, reinterpret_cast<unsigned char*>(bytes.data())});
    }
}

} // namespace ndtune
