#pragma once

#include "engine/base/place.h"
#include "engine/data/elementtype.h"

#include <clang-c/Index.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// Bytes of the source's text.
struct TextRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

std::string takeString(CXString text);
Place placeOf(CXSourceLocation location);
TextRange textRangeOf(CXSourceRange range);

/// A type with its typedefs resolved.
class SyntaxType {
public:
    enum class Space { Private, Global, Local, Constant, Generic };

    explicit SyntaxType(CXType type) : m_type(clang_getCanonicalType(type)) {}

    CXType raw() const { return m_type; }
    /// Without qualifiers: "float4", "image2d_t", "struct Ray".
    std::string name() const;
    /// Where it is a number, a vector, an enumeration or an atomic number.
    std::optional<ElementType> element() const;
    /// Zero where it is incomplete.
    std::uint64_t bytes() const;
    Space space() const;
    bool isConst() const { return clang_isConstQualifiedType(m_type) != 0; }
    bool isPointer() const { return m_type.kind == CXType_Pointer; }
    bool isArray() const { return m_type.kind == CXType_ConstantArray || m_type.kind == CXType_IncompleteArray; }
    /// Whether it is an array whose elements are few enough to be told apart, such as a tensor's strides.
    bool isShortArray() const;
    bool isImage() const { return m_type.kind >= CXType_OCLImage1dRO && m_type.kind <= CXType_OCLImage3dRW; }
    /// What a pointer points to, or an array's element.
    SyntaxType pointee() const;

private:
    CXType m_type;
};

/// A node of the syntax tree, valid while its TranslationUnit lives.
class Cursor {
public:
    Cursor() : m_cursor(clang_getNullCursor()) {}
    explicit Cursor(CXCursor cursor) : m_cursor(cursor) {}

    explicit operator bool() const { return clang_isInvalid(kind()) == 0; }
    bool operator==(const Cursor& other) const { return clang_equalCursors(m_cursor, other.m_cursor) != 0; }

    CXCursor raw() const { return m_cursor; }
    CXCursorKind kind() const { return m_cursor.kind; }
    /// Tells declarations, and statements, apart: a key for maps.
    const void* id() const { return m_cursor.data[clang_isDeclaration(kind()) != 0 ? 0 : 1]; }
    bool isExpression() const { return clang_isExpression(kind()) != 0; }
    /// Of a declaration, of what an expression refers to, or of the function that a call calls.
    std::string name() const { return takeString(clang_getCursorSpelling(m_cursor)); }
    /// A parameter that is written as an array keeps that type.
    SyntaxType type() const { return SyntaxType(clang_getCursorType(m_cursor)); }

    std::vector<Cursor> children() const;
    /// Visits what lies below, in source order, and enters the nodes for which `visit` returns true.
    void walk(const std::function<bool(const Cursor&)>& visit) const;
    /// Without the brackets and implicit conversions around it.
    Cursor stripped() const;
    /// The declaration that a name or a call refers to.
    Cursor referenced() const { return Cursor(clang_getCursorReferenced(m_cursor)); }
    /// As referenced(), but the one with the body. Null for a built-in function.
    Cursor definition() const { return Cursor(clang_getCursorDefinition(m_cursor)); }
    /// A call's arguments, or a function's parameters.
    std::vector<Cursor> arguments() const;
    /// A function's.
    Cursor body() const;
    /// A variable's, or null.
    Cursor initialiser() const { return Cursor(clang_Cursor_getVarDeclInitializer(m_cursor)); }
    /// The value of a constant integer expression.
    std::optional<std::int64_t> integer() const;

    // These also work inside macros.
    /// "+", "+=", "++", "," and so on; empty where this is no operator.
    std::string operatorText() const;
    bool isPostfix() const;
    bool isKernel() const;
    bool isImplicitCast() const;
    /// The "xy" of v.xy, whose only child is v; empty for anything else.
    std::string swizzle() const;
    struct Loop;
    /// The parts of a for, while or do statement. Those that are left out are null.
    Loop loop() const;

    /// In the user's file. For what comes from a macro, the macro's use.
    Place place() const { return placeOf(clang_getCursorLocation(m_cursor)); }
    /// Its text. An end that lies in a macro's body is moved out to cover the macro's use; one in an argument is exact.
    TextRange range() const { return textRangeOf(clang_getCursorExtent(m_cursor)); }
    /// Whether its first token, or a declaration's name, comes from a macro's body or argument.
    bool isFromMacro() const { return clang_Location_isFromMainFile(clang_getCursorLocation(m_cursor)) == 0; }
    /// Where that token is really written, also in a #define. Absent for a pasted token or one from an option.
    std::optional<TextRange> spelledAt() const;

private:
    CXCursor m_cursor;
};

struct Cursor::Loop {
    Cursor start, condition, step, body;
};

} // namespace ndtune
