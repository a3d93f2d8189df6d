#pragma once

#include "engine/rewrite/itemfunction.h"

namespace ndtune {

/// A statement, one variable of a declaration, one operand of a comma, or all the statements that one macro brings.
struct MergePiece {
    enum class Form {
        Written, ///< as it stands
        Printed, ///< a variable that shares its declaration with others
        LeaveIf, ///< a condition under which the items are not merged
        LeaveUnless,
        LoopBody, ///< a whole body that has a `continue`
    };

    std::vector<const TreeNode*> nodes;
    Form form = Form::Written;
};

/// One step of a kernel's body as several items take it together.
struct MergeStep {
    enum class Kind {
        Once,    ///< the pieces are the same for all items
        PerItem, ///< the pieces are run for one item after another
        Declare, ///< a variable without a value, of which each item has its own
        Commit,  ///< from here on the items have effects, so they cannot be started again one by one
        Scope,
        Branch, ///< an `if` that all items take alike: `steps` or `otherwise`
        Loop,   ///< one that all items run alike: `start`, and then `steps`
    };

    Kind kind = Kind::Once;
    std::vector<MergePiece> pieces;
    const TreeNode* node = nullptr;
    std::vector<MergeStep> start, steps, otherwise;
    bool keepsHeader = false; ///< a loop's start and step are the same for all items, and stay between its brackets
};

struct MergePlan {
    std::vector<MergeStep> steps;
    std::set<std::size_t> varying; ///< the variables of which each item has its own
};

/// Nothing where the items cannot be run together, as when one may return after it has written something.
std::optional<MergePlan> planMerge(const Draft& draft, const ItemFunction& item);

/// Whether a `break`, `continue` or `return` leads out of the node.
bool isLeftBy(const TreeNode& node, TreeNode::Kind jump);

} // namespace ndtune
