#include "engine/rewrite/independence.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/effects.h"

namespace ndtune {

namespace {

/// A loop that may go on until another work-item has done something, which may now be a later item of this one.
bool waitsForOthers(const KernelTree& tree, const TreeNode& node)
{
    const auto isExchange = [](const TreeNode& each) {
        return isAtomic(each) &&
               (each.text.find("xchg") != each.text.npos || each.text.find("exchange") != each.text.npos);
    };
    const auto polls = [](const TreeNode& each) {
        return isAtomic(each) || (isDereference(each) && storageOf(each).pointer->type.isVolatile);
    };
    // A loop around a compare-and-swap only repeats its own step.
    return node.isLoop() && findReached(tree, node.children[1], polls) && !findReached(tree, node, isExchange);
}

} // namespace

void checkItemsAreIndependent(const Draft& draft, RewriteKind blamed)
{
    const KernelTree& tree = draft.tree;
    if (const auto& uses = draft.kernel.facts.groupUses; !uses.empty())
        throw RewriteRefused(blamed, uses.front().place,
                             formatText("{} makes the kernel depend on its work-group", inQuotes(uses.front().name)));
    if (tree.declaredAt)
        draft.refuse(blamed, *tree.declaredAt, "the kernel needs further arguments, and is declared here without them");
    if (!draft.result.mapping.covers(draft.launch.gws, draft.launch.offset))
        draft.refuse(blamed, tree.kernel().at,
                     formatText("the global size with its offset is above the limit of {}", LaunchMapping::maxExtent));
    forEachNode(tree, [&](const TreeNode& node) {
        const bool tellsLayout =
            node.text.ends_with("_linear_id") || node.text.find("sub_group") != std::string::npos ||
            (node.text == "get_work_dim" && draft.result.mapping.dimensions != draft.launch.dimensions);
        if (isBuiltIn(node) && tellsLayout)
            draft.refuse(blamed, node.at, inQuotes(node.text) + " would give another answer");
        if (isFence(node) || waitsForOthers(tree, node))
            draft.refuse(blamed, node.at, "work-items may wait for each other here");
    });
    for (const TreeVariable& variable : tree.variables) {
        if (variable.type.space == TreeType::Space::Local)
            draft.refuse(blamed, variable.at, inQuotes(variable.name) + " is in local memory, which a group shares");
        if (variable.type.space == TreeType::Space::Constant && variable.type.form != TreeType::Form::Pointer)
            draft.refuse(blamed, variable.at,
                         formatText("only a kernel may declare the __constant variable {}; move it out of the kernel",
                                    inQuotes(variable.name)));
    }
}

} // namespace ndtune
