#pragma once

#include "engine/analyser/translationunit.h"
#include "engine/analysis/kerneltree.h"

namespace ndtune {

/// Tells which text belongs to a node, so that it can be copied or replaced without cutting a macro's use in two.
class SpanFinder {
public:
    explicit SpanFinder(const TranslationUnit& unit);

    /// Where its name or its first token is written, or the macro use that brings it.
    static std::size_t offsetOf(const Cursor& cursor);
    bool isInMacro(std::size_t offset) const { return macroUseAt(offset) != nullptr; }
    SourceSpan spanOf(const Cursor& cursor) const;
    /// Clang ends a vector such as `(float4)(0)` before its last bracket.
    SourceSpan withClosingBrackets(SourceSpan span) const;
    /// With the attributes in front of it.
    SourceSpan functionSpan(const Cursor& function) const;
    /// As TreeFunction::parameterList.
    std::optional<SourceSpan> parameterList(const Cursor& function) const;

private:
    const SourceSpan* macroUseAt(std::size_t offset) const;

    const TranslationUnit& m_unit;
    std::vector<SourceSpan> m_macroUses; ///< the outermost, in order
    std::vector<TextRange> m_skipped;
};

} // namespace ndtune
