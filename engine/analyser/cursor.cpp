#include "engine/analyser/cursor.h"

#include "engine/base/text.h"

#include <algorithm>
#include <map>

namespace ndtune {

std::string takeString(CXString text)
{
    const char* characters = clang_getCString(text);
    std::string copy = characters != nullptr ? characters : "";
    clang_disposeString(text);
    return copy;
}

Place placeOf(CXSourceLocation location)
{
    CXString file;
    unsigned line = 0;
    clang_getPresumedLocation(location, &file, &line, nullptr);
    return {takeString(file), line};
}

TextRange textRangeOf(CXSourceRange range)
{
    unsigned begin = 0;
    unsigned end = 0;
    clang_getFileLocation(clang_getRangeStart(range), nullptr, nullptr, nullptr, &begin);
    clang_getFileLocation(clang_getRangeEnd(range), nullptr, nullptr, nullptr, &end);
    return {begin, std::max(begin, end)};
}

std::string SyntaxType::name() const
{
    if (const auto type = element())
        return toString(*type);
    const std::string spelling = takeString(clang_getTypeSpelling(m_type));
    std::vector<std::string> words;
    for (const std::string_view word : split(spelling, " ")) {
        if (!word.starts_with("__") && word != "const" && word != "volatile")
            words.emplace_back(word);
    }
    return join(words, " ");
}

std::optional<ElementType> SyntaxType::element() const
{
    static const std::map<CXTypeKind, Scalar> scalars{
        {CXType_Char_S, Scalar::Char},   {CXType_SChar, Scalar::Char},      {CXType_Char_U, Scalar::UChar},
        {CXType_UChar, Scalar::UChar},   {CXType_Bool, Scalar::UChar},      {CXType_Short, Scalar::Short},
        {CXType_UShort, Scalar::UShort}, {CXType_Int, Scalar::Int},         {CXType_Enum, Scalar::Int},
        {CXType_UInt, Scalar::UInt},     {CXType_Long, Scalar::Long},       {CXType_ULong, Scalar::ULong},
        {CXType_LongLong, Scalar::Long}, {CXType_ULongLong, Scalar::ULong}, {CXType_Half, Scalar::Half},
        {CXType_Float16, Scalar::Half},  {CXType_Float, Scalar::Float},     {CXType_Double, Scalar::Double}};
    if (m_type.kind == CXType_Atomic)
        return SyntaxType(clang_Type_getValueType(m_type)).element();
    const bool isVector = m_type.kind == CXType_ExtVector || m_type.kind == CXType_Vector;
    const auto found = scalars.find(isVector ? clang_getCanonicalType(clang_getElementType(m_type)).kind : m_type.kind);
    if (found == scalars.end())
        return std::nullopt;
    return ElementType{found->second, isVector ? static_cast<std::size_t>(clang_getNumElements(m_type)) : 1};
}

std::uint64_t SyntaxType::bytes() const
{
    return static_cast<std::uint64_t>(std::max(clang_Type_getSizeOf(m_type), 0LL));
}

SyntaxType::Space SyntaxType::space() const
{
    if (m_type.kind == CXType_Invalid)
        return Space::Private;
    // Clang's own numbers for the address spaces of OpenCL.
    constexpr Space spaces[] = {Space::Private,  Space::Global,  Space::Local,
                                Space::Constant, Space::Private, Space::Generic};
    const unsigned number = clang_getAddressSpace(m_type);
    return number < std::size(spaces) ? spaces[number] : Space::Global;
}

bool SyntaxType::isShortArray() const
{
    constexpr long long maxElements = 8;
    constexpr std::uint64_t maxBytes = 128;
    return isArray() && bytes() > 0 && bytes() <= maxBytes && clang_getArraySize(m_type) <= maxElements &&
           !pointee().isArray();
}

SyntaxType SyntaxType::pointee() const
{
    return SyntaxType(isArray() ? clang_getArrayElementType(m_type) : clang_getPointeeType(m_type));
}

void Cursor::walk(const std::function<bool(const Cursor&)>& visit) const
{
    const auto call = [](CXCursor child, CXCursor, CXClientData data) {
        const bool enter = (*static_cast<const std::function<bool(const Cursor&)>*>(data))(Cursor(child));
        return enter ? CXChildVisit_Recurse : CXChildVisit_Continue;
    };
    clang_visitChildren(m_cursor, call, const_cast<std::function<bool(const Cursor&)>*>(&visit));
}

std::vector<Cursor> Cursor::children() const
{
    std::vector<Cursor> found;
    walk([&](const Cursor& child) {
        found.push_back(child);
        return false;
    });
    return found;
}

Cursor Cursor::stripped() const
{
    Cursor inner = *this;
    while (inner.kind() == CXCursor_ParenExpr || inner.isImplicitCast()) {
        const std::vector<Cursor> below = inner.children();
        if (below.size() != 1)
            break;
        inner = below.front();
    }
    return inner;
}

std::vector<Cursor> Cursor::arguments() const
{
    std::vector<Cursor> found;
    for (int index = 0; index < clang_Cursor_getNumArguments(m_cursor); ++index)
        found.emplace_back(clang_Cursor_getArgument(m_cursor, static_cast<unsigned>(index)));
    return found;
}

Cursor Cursor::body() const
{
    const std::vector<Cursor> below = children();
    const auto found = std::ranges::find(below, CXCursor_CompoundStmt, &Cursor::kind);
    return found == below.end() ? Cursor() : *found;
}

std::optional<std::int64_t> Cursor::integer() const
{
    CXEvalResult result = isExpression() ? clang_Cursor_Evaluate(m_cursor) : nullptr;
    if (result == nullptr)
        return std::nullopt;
    std::optional<std::int64_t> value;
    if (clang_EvalResult_getKind(result) == CXEval_Int)
        value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return value;
}

std::optional<TextRange> Cursor::spelledAt() const
{
    // Only the tokeniser goes to where a macro's token is written.
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(m_cursor);
    const CXSourceLocation location = clang_getCursorLocation(m_cursor);
    CXToken* tokens = nullptr;
    unsigned count = 0;
    clang_tokenize(unit, clang_getRange(location, location), &tokens, &count);
    std::optional<TextRange> range;
    if (count > 0 && clang_Location_isFromMainFile(clang_getTokenLocation(unit, tokens[0])) != 0)
        range = textRangeOf(clang_getTokenExtent(unit, tokens[0]));
    clang_disposeTokens(unit, tokens, count);
    return range;
}

} // namespace ndtune
