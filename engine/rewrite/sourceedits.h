#pragma once

#include "engine/analysis/kerneltree.h"

#include <map>

namespace ndtune {

/// Changes to a source's text, from which any part of it can be written.
class SourceEdits {
public:
    explicit SourceEdits(const KernelTree& tree) : m_tree(&tree) {}

    /// Takes the place of an earlier replacement of that span, and hides those inside it.
    void replace(const SourceSpan& span, std::string text);
    /// After any earlier insertion at that offset.
    void insert(std::size_t offset, const std::string& text);

    std::string write(const SourceSpan& span) const;
    /// Only what is compiled: without #if, and without the branches that it skips.
    std::string writeCompiled(const SourceSpan& span) const;

private:
    struct Edit {
        std::string inserted;
        std::size_t end = 0; ///< of what is replaced; 0 where nothing is
        std::string replacement;
    };

    const KernelTree* m_tree;
    std::map<std::size_t, Edit> m_edits;
};

} // namespace ndtune
