#pragma once

#include "engine/analysis/kerneltree.h"

#include <set>

namespace ndtune {

/// Which of a kernel's buffers each pointer may lead to, and so which buffers the kernel may write. It errs towards
/// more: order is ignored, and all pointers that are stored through another pointer or as numbers are pooled.
class BufferFlow {
public:
    using Buffers = std::set<std::size_t>; ///< among the kernel's arguments

    explicit BufferFlow(const KernelTree& tree);

    Buffers reachedBy(const TreeNode& expression) const;
    const Buffers& written() const { return m_written; }

private:
    Buffers addressOf(const TreeNode& expression) const;
    void follow(const TreeNode& node, std::size_t function);
    void add(Buffers& to, const Buffers& more);

    const KernelTree& m_tree;
    std::vector<Buffers> m_variables, m_results;
    Buffers m_pool, m_written;
    bool m_grew = false;
};

} // namespace ndtune
