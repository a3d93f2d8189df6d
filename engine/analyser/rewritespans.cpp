#include "engine/analyser/rewritespans.h"

#include <algorithm>

namespace ndtune {

SpanFinder::SpanFinder(const TranslationUnit& unit) : m_unit(unit), m_skipped(unit.skippedRanges())
{
    for (const Cursor& cursor : unit.root().children()) {
        if (cursor.kind() != CXCursor_MacroExpansion || cursor.isFromMacro())
            continue;
        const TextRange range = cursor.range();
        if (m_macroUses.empty() || range.begin >= m_macroUses.back().end)
            m_macroUses.push_back({range.begin, range.end});
    }
}

std::size_t SpanFinder::offsetOf(const Cursor& cursor)
{
    unsigned offset = 0;
    clang_getFileLocation(clang_getCursorLocation(cursor.raw()), nullptr, nullptr, nullptr, &offset);
    return offset;
}

const SourceSpan* SpanFinder::macroUseAt(std::size_t offset) const
{
    const auto found = std::ranges::upper_bound(m_macroUses, offset, {}, &SourceSpan::end);
    return found != m_macroUses.end() && found->contains(offset) ? &*found : nullptr;
}

SourceSpan SpanFinder::spanOf(const Cursor& cursor) const
{
    const TextRange range = cursor.range();
    SourceSpan span{range.begin, range.end};
    // A macro that expands to the name of another takes its arguments from the text after its own use.
    unsigned start = 0;
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(cursor.raw())), nullptr, nullptr, nullptr,
                               &start);
    span.begin = std::min<std::size_t>(span.begin, start);
    // An end that is the start of a macro's use stands for a token of that macro.
    for (const std::size_t offset : {range.begin, std::max<std::size_t>(range.end, 1) - 1, range.end}) {
        if (const SourceSpan* use = macroUseAt(offset))
            span = {std::min(span.begin, use->begin), std::max(span.end, use->end)};
    }
    return span;
}

SourceSpan SpanFinder::withClosingBrackets(SourceSpan span) const
{
    const std::string& text = m_unit.text();
    const std::string_view own = std::string_view(text).substr(span.begin, span.end - span.begin);
    for (auto open = std::ranges::count(own, '(') - std::ranges::count(own, ')'); open > 0; --open) {
        if (const std::size_t next = text.find_first_not_of(" \t\n", span.end); next != text.npos && text[next] == ')')
            span.end = next + 1;
    }
    return span;
}

SourceSpan SpanFinder::functionSpan(const Cursor& function) const
{
    SourceSpan span = spanOf(function);
    const std::string& text = m_unit.text();
    for (const Cursor& part : function.children()) {
        const std::size_t begin = spanOf(part).begin;
        if (clang_isAttribute(part.kind()) == 0 || part.range().end == 0 || begin >= span.begin)
            continue;
        const std::size_t keyword = isInMacro(begin) ? begin : text.rfind("__attribute", begin);
        span.begin = std::min(span.begin, keyword);
    }
    return span;
}

std::optional<SourceSpan> SpanFinder::parameterList(const Cursor& function) const
{
    if (!function.body())
        return std::nullopt;
    const SourceSpan body = spanOf(function.body());
    if (isInMacro(body.begin) || isInMacro(body.end - 1))
        return std::nullopt;
    SourceSpan list;
    int depth = 0;
    for (const SourceToken& token : m_unit.tokens({offsetOf(function), body.begin})) {
        const std::size_t at = token.range.begin;
        const auto skips = [at](const TextRange& range) { return at >= range.begin && at < range.end; };
        if (isInMacro(at) || std::ranges::any_of(m_skipped, skips))
            continue;
        if (token.text == "(" && depth++ == 0)
            list.begin = token.range.end;
        if (token.text == ")" && --depth == 0) {
            list.end = at;
            const auto isInside = [&](const Cursor& parameter) { return list.contains(offsetOf(parameter)); };
            if (std::ranges::all_of(function.arguments(), isInside))
                return list;
        }
    }
    return std::nullopt;
}

} // namespace ndtune
