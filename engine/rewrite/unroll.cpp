#include "engine/rewrite/unroll.h"

#include "engine/base/format.h"
#include "engine/rewrite/effects.h"
#include "engine/rewrite/sourcelines.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Compilers unroll a loop with a constant bound below this by themselves.
constexpr std::int64_t shortLoopBound = 8;

bool isShortLoop(const TreeNode& loop)
{
    return std::ranges::any_of(loop.children[1].children, [](const TreeNode& operand) {
        return operand.value && *operand.value > 0 && *operand.value < shortLoopBound;
    });
}

} // namespace

bool isWorthUnrolling(const KernelTree& tree, const TreeNode& node)
{
    if (!node.isLoop() || node.kind == TreeNode::Kind::Do || node.inMacro || node.hasUnrollHint || isShortLoop(node))
        return false;
    return findReached(tree, node.children.back(), [](const TreeNode& inner) {
               return isFence(inner) || (inner.isLoop() && inner.kind != TreeNode::Kind::Do && !isShortLoop(inner));
           }) == nullptr;
}

void addUnrollHints(Draft& draft)
{
    const KernelTree& tree = draft.tree;
    bool found = false;
    forEachNode(tree, [&](const TreeNode& node) {
        if (!isWorthUnrolling(tree, node))
            return;
        const std::string_view blanks = indentationAt(tree.text, node.at);
        const bool startsLine = blanks.data() + blanks.size() == &tree.text[node.at];
        const std::string newLine = "\n" + std::string(blanks);
        draft.edits.insert(
            node.at, formatText("{}#pragma unroll {}{}", startsLine ? "" : newLine, draft.recipe.unroll, newLine));
        found = true;
    });
    if (!found)
        draft.refuse(RewriteKind::Unroll, tree.kernel().at,
                     "the kernel has no long innermost loop that lacks a hint and lies outside macros");
}

} // namespace ndtune
