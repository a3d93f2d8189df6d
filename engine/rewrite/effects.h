#pragma once

#include "engine/analysis/kerneltree.h"

#include <functional>
#include <set>

namespace ndtune {

// What the nodes of a tree do.

/// The node and all below it, in source order.
void forEachNode(const TreeNode& node, const std::function<void(const TreeNode&)>& visit);
/// Of the kernel and of every function that it calls.
void forEachNode(const KernelTree& tree, const std::function<void(const TreeNode&)>& visit);
/// The first that matches, or null.
const TreeNode* findNode(const TreeNode& node, const std::function<bool(const TreeNode&)>& matches);
const TreeNode* findNode(const KernelTree& tree, const std::function<bool(const TreeNode&)>& matches);
/// The same, also in the functions that the node calls.
const TreeNode* findReached(const KernelTree& tree, const TreeNode& node,
                            const std::function<bool(const TreeNode&)>& matches);

/// "=", "+=", "++" and their kin, whose first child is what they change.
bool isAssignment(const TreeNode& node);
bool isUnary(const TreeNode& node, std::string_view text);
bool isBuiltIn(const TreeNode& node);
bool isAtomic(const TreeNode& node);
bool isFence(const TreeNode& node);

/// What holds the value that an expression such as `a[i].x` names.
struct Storage {
    const TreeNode* name = nullptr;    ///< a variable, of which it is the whole or a part
    const TreeNode* pointer = nullptr; ///< or the pointer that leads to it
};
Storage storageOf(const TreeNode& expression);
/// Whether the node itself reads or writes through a pointer.
bool isDereference(const TreeNode& node);

/// Whether running it changes anything outside the work-item.
bool hasSideEffects(const KernelTree& tree, const TreeNode& node);

/// The first place where work-items may pass data to each other: a barrier, a fence, an atomic or a volatile access.
const TreeNode* findSynchronisation(const KernelTree& tree);

/// The private variables that it names or declares, and those among them that it may change.
struct VariableUse {
    std::set<std::size_t> used, declared, changed;
    bool takesAddress = false; ///< of a variable that could then be changed elsewhere
};
VariableUse variableUse(const TreeNode& node);

} // namespace ndtune
