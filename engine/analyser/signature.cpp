#include "engine/analyser/signature.h"

#include "engine/base/format.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::size_t maxMembers = 256;

void addMembers(SyntaxType type, const std::string& name, std::uint64_t offset, std::vector<MemberFacts>& members)
{
    SyntaxType item = type;
    while (item.isArray())
        item = item.pointee();
    const std::uint64_t count = item.bytes() == 0 ? 0 : type.bytes() / item.bytes();
    if (const auto element = item.element()) {
        members.push_back({name, offset, *element, count});
        return;
    }
    const Cursor declaration(clang_getTypeDeclaration(item.raw()));
    for (std::uint64_t index = 0; index < std::min<std::uint64_t>(count, maxMembers); ++index) {
        const std::string prefix = type.isArray() ? formatText("{}[{}].", name, index) : name.empty() ? "" : name + ".";
        for (const Cursor& field : declaration.children()) {
            if (field.kind() != CXCursor_FieldDecl || members.size() >= maxMembers)
                continue;
            const auto bits = static_cast<std::uint64_t>(clang_Cursor_getOffsetOfField(field.raw()));
            addMembers(field.type(), prefix + field.name(), offset + index * item.bytes() + bits / 8, members);
            if (declaration.kind() == CXCursor_UnionDecl)
                break;
        }
    }
}

ArgumentFacts readParameter(const Cursor& parameter)
{
    using Kind = ArgumentFacts::Kind;
    ArgumentFacts argument{.name = parameter.name()};
    SyntaxType type = parameter.type();
    if (type.isPointer() || type.isArray()) {
        // An array's qualifiers are on the array, and a pointer's on what it points to.
        const SyntaxType qualified = type.isArray() ? type : type.pointee();
        argument.kind = qualified.space() == SyntaxType::Space::Local ? Kind::Local : Kind::Buffer;
        argument.readOnly = qualified.isConst() || qualified.space() == SyntaxType::Space::Constant;
        type = type.pointee();
    } else if (type.isImage()) {
        argument.kind = Kind::Image;
        argument.readOnly = type.raw().kind <= CXType_OCLImage3dRO;
    } else if (type.raw().kind == CXType_OCLSampler) {
        argument.kind = Kind::Sampler;
    } else if (!type.element() && type.raw().kind != CXType_Record) {
        argument.kind = Kind::Other;
    }
    argument.typeName = type.name();
    argument.type = type.element();
    argument.bytes = type.bytes();
    if (!argument.type)
        addMembers(type, "", 0, argument.members);
    return argument;
}

/// libclang gives no attribute's values, but prints them with the declaration.
Size3 requiredSizeOf(const Cursor& kernel)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(kernel.raw());
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const std::string printed = takeString(clang_getCursorPrettyPrinted(kernel.raw(), policy));
    clang_PrintingPolicy_dispose(policy);
    constexpr std::string_view attribute = "reqd_work_group_size(";
    const std::size_t found = printed.find(attribute);
    if (found == std::string::npos)
        return {};
    const std::size_t start = found + attribute.size();
    return parseSize(std::string_view(printed).substr(start, printed.find(')', start) - start)).value_or(Size3{});
}

} // namespace

KernelFacts readSignature(const Cursor& kernel)
{
    KernelFacts facts{.name = kernel.name(), .place = kernel.place(), .requiredSize = requiredSizeOf(kernel)};
    for (const Cursor& parameter : kernel.arguments())
        facts.arguments.push_back(readParameter(parameter));
    return facts;
}

} // namespace ndtune
