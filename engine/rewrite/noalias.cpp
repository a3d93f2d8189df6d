#include "engine/rewrite/noalias.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/bufferflow.h"
#include "engine/rewrite/effects.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Whether the node would compile without a warning if the variable pointed to const. `allowed` says that the node's
/// own value may do so.
bool acceptsConst(const TreeNode& node, std::size_t variable, bool allowed)
{
    if (node.kind == TreeNode::Kind::Name)
        return node.variable != variable || allowed || node.passedAsConst;
    const bool isAddress = node.type.form == TreeType::Form::Pointer || node.type.form == TreeType::Form::Array;
    const bool selects =
        node.kind == TreeNode::Kind::Subscript || node.kind == TreeNode::Kind::Member || isUnary(node, "*");
    const bool passesOn = selects || (node.kind == TreeNode::Kind::Operator && isAddress && node.text != "=");
    allowed = allowed || node.passedAsConst;
    const bool partsAllowed = node.kind == TreeNode::Kind::Cast || (passesOn && allowed);
    return std::ranges::all_of(node.children, [&](const TreeNode& part) {
        const bool isValue = part.type.form == TreeType::Form::Number || part.type.form == TreeType::Form::Record;
        return acceptsConst(part, variable, partsAllowed || (isValue && !passesOn));
    });
}

} // namespace

void addNoAlias(Draft& draft)
{
    const KernelTree& tree = draft.tree;
    const BufferFlow flow(tree);
    const auto& written = flow.written();
    for (const auto& [first, second] : draft.launch.overlaps) {
        if (written.contains(first) || written.contains(second))
            draft.refuse(RewriteKind::NoAlias, tree.argument(second).at,
                         formatText("the arguments {} and {} share memory in this launch, and one of them is written",
                                    inQuotes(tree.argument(first).name), inQuotes(tree.argument(second).name)));
    }

    const TreeNode* synchronisation = findSynchronisation(tree);
    bool hasBuffer = false;
    bool isSafeForAny = false;
    for (unsigned index = 0; index < draft.parameters.size(); ++index) {
        const TreeVariable& argument = tree.argument(index);
        const TreeType& type = argument.type;
        const bool isBuffer = type.form == TreeType::Form::Pointer && type.space != TreeType::Space::Local;
        if (isBuffer || type.form == TreeType::Form::Image)
            draft.result.terms.memory.push_back(index);
        if (written.contains(index))
            draft.result.terms.written.push_back(index);
        hasBuffer = hasBuffer || isBuffer;
        if (!isBuffer || type.isVolatile || (synchronisation != nullptr && written.contains(index)))
            continue;
        isSafeForAny = true;
        Draft::Parameter& parameter = draft.parameters[index];
        parameter.addsRestrict = !argument.isRestrict;
        parameter.addsConst = !written.contains(index) && !type.readOnly && !tree.declaredAt &&
                              acceptsConst(tree.kernel().body, tree.kernel().parameters[index], false);
    }
    if (!hasBuffer)
        draft.refuse(RewriteKind::NoAlias, tree.kernel().at, "the kernel has no buffer among its arguments");
    if (!isSafeForAny)
        draft.refuse(RewriteKind::NoAlias, synchronisation != nullptr ? synchronisation->at : tree.kernel().at,
                     "work-items may pass data to each other here through any of the buffers, and a compiler may move "
                     "a restrict access past that point");
}

} // namespace ndtune
