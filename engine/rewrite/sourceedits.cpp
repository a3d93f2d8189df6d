#include "engine/rewrite/sourceedits.h"

#include "engine/rewrite/sourcelines.h"

#include <algorithm>

namespace ndtune {

void SourceEdits::replace(const SourceSpan& span, std::string text)
{
    if (span.begin == span.end)
        return insert(span.begin, text);
    Edit& edit = m_edits[span.begin];
    edit.end = span.end;
    edit.replacement = std::move(text);
}

void SourceEdits::insert(std::size_t offset, const std::string& text)
{
    m_edits[offset].inserted += text;
}

std::string SourceEdits::write(const SourceSpan& span) const
{
    const std::string& source = m_tree->text;
    std::string text;
    std::size_t done = span.begin;
    const std::size_t limit = span.end + (span.end == source.size() ? 1 : 0);
    for (auto next = m_edits.lower_bound(span.begin); next != m_edits.end() && next->first < limit; ++next) {
        const auto& [at, edit] = *next;
        if (at < done || edit.end > span.end)
            continue;
        text.append(source, done, at - done).append(edit.inserted).append(edit.replacement);
        done = std::max(at, edit.end);
    }
    return text.append(source, done, span.end - done);
}

std::string SourceEdits::writeCompiled(const SourceSpan& span) const
{
    const std::string& source = m_tree->text;
    SourceEdits compiled = *this;
    for (const SourceSpan& skipped : m_tree->skipped) {
        // It ends within the line of a directive, all of which goes.
        std::size_t end = source.find('\n', skipped.end - 1);
        while (end != std::string::npos && source[end - 1] == '\\')
            end = source.find('\n', end + 1);
        if (span.contains(skipped.begin))
            compiled.replace({skipped.begin, std::min(end, span.end)}, "#endif");
    }
    return splitConditionals(compiled.write(span)).code;
}

} // namespace ndtune
