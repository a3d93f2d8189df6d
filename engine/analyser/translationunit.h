#pragma once

#include "engine/analyser/cursor.h"
#include "engine/analysis/kernelsource.h"

#include <memory>

namespace ndtune {

struct SourceToken {
    CXTokenKind kind;
    std::string text;
    TextRange range;
};

/// OpenCL C, parsed by libclang for a 64-bit device.
class TranslationUnit {
public:
    /// Without -cl-std the source is read as OpenCL C 1.2, or where that fails as 2.0. Errors do not throw.
    explicit TranslationUnit(const KernelSource& source);

    struct Diagnostic {
        Place place;
        std::string message;
    };
    const std::vector<Diagnostic>& errors() const { return m_errors; }

    const std::string& text() const { return m_text; }
    /// Its children are the declarations, and the definitions and uses of macros.
    Cursor root() const { return Cursor(clang_getTranslationUnitCursor(m_unit.get())); }
    std::vector<Cursor> kernels() const;
    /// Throws InputError for the source's first error, or where it has no such kernel.
    Cursor kernel(const std::string& name) const;

    /// As they are written, with comments, and with macros unexpanded.
    std::vector<SourceToken> tokens(TextRange range) const;
    /// The branches of #if that are not compiled, from their directive to the one that ends them.
    std::vector<TextRange> skippedRanges() const;
    Place placeAt(std::size_t offset) const { return placeOf(locationAt(offset)); }

private:
    void parse(const std::vector<std::string>& arguments);
    CXSourceLocation locationAt(std::size_t offset) const;

    std::string m_name;
    std::string m_text;
    std::unique_ptr<void, void (*)(CXIndex)> m_index;
    std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> m_unit;
    std::vector<Diagnostic> m_errors;
};

} // namespace ndtune
