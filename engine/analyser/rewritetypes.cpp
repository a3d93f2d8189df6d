#include "engine/analyser/rewritetypes.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace ndtune {

namespace {

bool hasPointer(const SyntaxType& type, bool privateOnly)
{
    if (type.isArray())
        return hasPointer(type.pointee(), privateOnly);
    if (type.isPointer()) {
        const SyntaxType::Space space = type.pointee().space();
        return !privateOnly || space == SyntaxType::Space::Private || space == SyntaxType::Space::Generic;
    }
    if (type.raw().kind != CXType_Record)
        return false;
    return std::ranges::any_of(Cursor(clang_getTypeDeclaration(type.raw())).children(), [&](const Cursor& member) {
        return member.kind() == CXCursor_FieldDecl && hasPointer(member.type(), privateOnly);
    });
}

/// Without the qualifiers of the outermost level: those after the last star, or all where there is none.
std::string unqualifiedText(CXType type)
{
    const std::string text = takeString(clang_getTypeSpelling(type));
    if (text.find_first_of("([") != std::string::npos)
        return {};
    const std::size_t outer = text.rfind('*') + 1;
    std::vector<std::string> words;
    for (const std::string_view word : split(std::string_view(text).substr(outer), " ")) {
        constexpr std::array qualifiers{"",         "const",   "volatile",   "restrict", "__private",
                                        "__global", "__local", "__constant", "__generic"};
        if (std::ranges::count(qualifiers, word) == 0)
            words.emplace_back(word);
    }
    return text.substr(0, outer) + join(words, " ");
}

/// As the user names it, unless that name brings a qualifier of its own.
std::string writableText(CXType type)
{
    const SyntaxType resolved(type);
    if (resolved.isConst() && clang_isConstQualifiedType(type) == 0)
        return resolved.element() ? resolved.name() : unqualifiedText(resolved.raw());
    return unqualifiedText(type);
}

} // namespace

TreeType treeTypeOf(const SyntaxType& type)
{
    using Form = TreeType::Form;
    SyntaxType inner = type.isPointer() ? type.pointee() : type;
    const SyntaxType::Space space = inner.space();
    bool readOnly = inner.isConst();
    for (; inner.isArray(); readOnly = readOnly || inner.isConst())
        inner = inner.pointee();
    return {.form = type.isPointer()                   ? Form::Pointer
                    : type.isArray()                   ? Form::Array
                    : type.isImage()                   ? Form::Image
                    : type.element()                   ? Form::Number
                    : type.raw().kind == CXType_Record ? Form::Record
                                                       : Form::Other,
            .space = static_cast<TreeType::Space>(space != SyntaxType::Space::Private ? space : inner.space()),
            .readOnly = type.isImage() ? type.raw().kind <= CXType_OCLImage3dRO
                                       : readOnly || space == SyntaxType::Space::Constant,
            .isVolatile = clang_isVolatileQualifiedType(inner.raw()) != 0,
            .holdsPointer = hasPointer(type, false),
            .holdsPrivatePointer = hasPointer(type, true)};
}

TreeVariable treeVariableOf(const Cursor& declaration)
{
    const SyntaxType resolved = declaration.type();
    CXType written = clang_getCursorType(declaration.raw());
    TreeVariable variable{.name = declaration.name(),
                          .type = treeTypeOf(resolved),
                          .number = resolved.element(),
                          .isConst = resolved.isConst(),
                          .isRestrict = clang_isRestrictQualifiedType(resolved.raw()) != 0};
    if (resolved.isArray() && declaration.kind() == CXCursor_ParmDecl) {
        variable.type.form = TreeType::Form::Pointer;
        variable.type.holdsPointer = true;
        variable.type.holdsPrivatePointer = variable.type.space == TreeType::Space::Private;
        variable.isConst = false;
        const std::string element = unqualifiedText(clang_getArrayElementType(written));
        constexpr std::array spaces{"", "__global ", "__local ", "__constant ", ""};
        if (!element.empty())
            variable.typeText = (variable.type.readOnly ? "const " : "") +
                                (spaces[static_cast<std::size_t>(variable.type.space)] + element) + " *";
        return variable;
    }
    for (; written.kind == CXType_ConstantArray; written = clang_getArrayElementType(written))
        variable.extents.push_back(static_cast<std::uint64_t>(clang_getArraySize(written)));
    const std::vector<Cursor> parts = declaration.children();
    const bool hasAttribute = std::ranges::count(parts, CXCursor_AlignedAttr, &Cursor::kind) > 0;
    if (!hasAttribute && !SyntaxType(written).isArray())
        variable.typeText = writableText(written);
    if (resolved.isPointer()) {
        const CXType pointee = clang_getPointeeType(written.kind == CXType_Pointer ? written : resolved.raw());
        variable.pointeeText = writableText(pointee);
    }
    return variable;
}

std::string printedKernel(const Cursor& kernel, const std::string& name)
{
    std::string text = takeString(clang_getCursorPrettyPrinted(kernel.raw(), nullptr));
    const auto replace = [&](const std::string& old, const std::string& with) {
        for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
            text.replace(at, old.size(), with);
    };
    // Clang prints these qualifiers where they cannot be read again.
    for (const std::string word : {"kernel", "read_only", "write_only", "read_write"}) {
        for (const std::string after : {",", ")", " {", " __attribute__"}) {
            replace(" " + word + after, after);
            replace(" __" + word + after, after);
        }
    }
    replace("__private ", "");
    replace("#pragma unroll (enable)", "#pragma unroll");
    replace(" " + kernel.name() + "(", " " + name + "(");
    return "__kernel " + std::string(trimmed(text));
}

} // namespace ndtune
