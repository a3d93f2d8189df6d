#include "engine/opencl/signature.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <bit>

namespace ndtune {

namespace {

Formal formalAt(const cl::Kernel& kernel, cl_uint index)
{
    Formal formal;
    formal.name = kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index).c_str();
    const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index).c_str();
    formal.typeName = trimmed(std::string_view(type).substr(0, type.find('*')));
    const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
    const auto access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
    if (type.starts_with("image") && type.ends_with("_t")) {
        formal.kind = Formal::Kind::Image;
        formal.readOnly = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (type == "sampler_t") {
        formal.kind = Formal::Kind::Sampler;
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        formal.kind = Formal::Kind::Local;
    } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        formal.kind = Formal::Kind::Value;
    } else {
        formal.kind = Formal::Kind::Buffer;
        formal.constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
        formal.readOnly =
            formal.constant || (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    }
    return formal;
}

/// What an argument is, and what it takes to be one, by Formal::Kind.
constexpr std::array<const char*, 6> kindNames{"",         "a buffer",  "local memory ({ local_bytes = ... })",
                                               "an image", "a sampler", "a value"};

Formal::Kind kindOf(const ArgumentSpec& argument, const MemorySpec* memory)
{
    switch (argument.kind) {
    case ArgumentSpec::Kind::Memory:
        return memory->isImage ? Formal::Kind::Image : Formal::Kind::Buffer;
    case ArgumentSpec::Kind::Null:
        return Formal::Kind::Buffer;
    case ArgumentSpec::Kind::Sampler:
        return Formal::Kind::Sampler;
    case ArgumentSpec::Kind::Local:
        return Formal::Kind::Local;
    default:
        return Formal::Kind::Value;
    }
}

/// Whether the argument is set by the same call as a null pointer, which a capture cannot always tell it from.
bool setsNullPointer(const ArgumentSpec& argument)
{
    if (argument.kind != ArgumentSpec::Kind::Local)
        return argument.bytes == std::string(sizeof(cl_mem), '\0');
    return argument.numbers.front().slotsUsed() == slots::none && argument.numbers.front().number() == sizeof(cl_mem);
}

/// Signedness may differ, and bytes may stand for anything.
bool canHold(Scalar buffer, Scalar declared)
{
    return sizeOf(buffer) == 1 || sizeOf(declared) == 1 ||
           (sizeOf(buffer) == sizeOf(declared) && isFloating(buffer) == isFloating(declared));
}

ElementType probeType(const std::string& name, const Build& build, const Context& context, ProgramCache& programs)
{
    const std::string probe = formatText(R"(
kernel void ndtune_probe(global uint* facts) {{
    union {{ {0} value; uchar bytes[sizeof({0})]; }} one;
    one.value = ({0})(1);
    facts[0] = sizeof({0});
    facts[1] = vec_step({0});
    facts[2] = one.bytes[0] != 1;
    one.value = ({0})(-1) / ({0})(2);
    facts[3] = one.bytes[0] != 0;
}})",
                                         name);
    cl::Kernel kernel(programs.get(*build.program.content.bytes + probe, build.options), "ndtune_probe");
    std::array<cl_uint, 4> facts{};
    const cl::Buffer buffer(context.context, CL_MEM_WRITE_ONLY, sizeof(facts));
    kernel.setArg(0, buffer);
    context.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1));
    context.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(facts), facts.data());
    const auto [bytes, lanes, floating, isUnsigned] = facts;
    const int rank = std::countr_zero(bytes / lanes);
    const int scalar =
        floating != 0 ? static_cast<int>(Scalar::Half) + rank - 1 : 2 * rank + static_cast<int>(isUnsigned);
    return {static_cast<Scalar>(scalar), lanes};
}

} // namespace

std::vector<Formal> signatureOf(const cl::Kernel& kernel)
{
    std::vector<Formal> formals(kernel.getInfo<CL_KERNEL_NUM_ARGS>());
    try {
        for (cl_uint index = 0; index < formals.size(); ++index)
            formals[index] = formalAt(kernel, index);
    } catch (const cl::Error& error) {
        if (error.err() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
            throw;
    }
    return formals;
}

void checkArgument(const Formal& formal, std::size_t position, const ArgumentSpec& argument, const MemorySpec* memory,
                   const ElementType& memoryType)
{
    const auto fail = [&](const std::string& cause) {
        argument.place.fail(formatText("argument {}, {}, {}", position + 1, inQuotes(formal.name), cause));
    };
    const Formal::Kind given = formal.kind == Formal::Kind::Buffer && setsNullPointer(argument)
                                   ? Formal::Kind::Buffer
                                   : kindOf(argument, memory);
    if (formal.kind != Formal::Kind::Unknown && formal.kind != given)
        fail(formatText("needs {}, but is given {}", kindNames.at(static_cast<std::size_t>(formal.kind)),
                        kindNames.at(static_cast<std::size_t>(given))));
    const auto declared = parseElementType(formal.typeName);
    if (declared && memory != nullptr && !canHold(memoryType.scalar, declared->scalar))
        fail(
            formatText("points to {}, but {} holds {}", formal.typeName, inQuotes(memory->name), toString(memoryType)));
    if (declared && argument.type && *argument.type != *declared)
        fail(formatText("is declared {}, not {}", formal.typeName, toString(*argument.type)));
}

ElementType valueTypeOf(const Formal& formal, const ArgumentSpec& argument, const Build& build, const Context& context,
                        ProgramCache& programs)
{
    if (const auto type = argument.type ? argument.type : parseElementType(formal.typeName))
        return *type;
    const std::string advice = "; write the argument as { value = ..., type = \"...\" } or { bytes = \"...\" }";
    if (formal.kind == Formal::Kind::Unknown || build.program.kind != ProgramSpec::Kind::Source)
        argument.place.fail("the program does not tell its arguments' types" + advice);
    try {
        return probeType(formal.typeName, build, context, programs);
    } catch (const BuildFailure&) {
        argument.place.fail(
            formatText("{} is of the type {}, which is no number", inQuotes(formal.name), inQuotes(formal.typeName)) +
            advice);
    }
}

std::string valueBytes(const ArgumentSpec& argument, const ElementType& type, const Variables& variables)
{
    const auto& numbers = argument.numbers;
    if (numbers.size() != 1 && numbers.size() != type.lanes && !(numbers.size() == 3 && type.lanes == 4))
        argument.place.fail(
            formatText("{} numbers cannot make a value of the type {}", numbers.size(), toString(type)));
    std::string bytes(type.bytes(), '\0');
    const std::size_t size = sizeOf(type.scalar);
    for (std::size_t lane = 0; lane < type.lanes; ++lane)
        numbers[std::min(lane, numbers.size() - 1)].store(type.scalar, variables, &bytes[lane * size]);
    return bytes;
}

} // namespace ndtune
