#include "engine/rewrite/effects.h"

#include <algorithm>

namespace ndtune {

namespace {

using NodeKind = TreeNode::Kind;

bool isAddress(const TreeType& type)
{
    return type.form == TreeType::Form::Pointer || type.form == TreeType::Form::Array;
}

bool leadsOutside(const TreeType& type)
{
    return type.space != TreeType::Space::Private;
}

void addUses(const TreeNode& node, bool isIndexed, VariableUse& use)
{
    const auto change = [&](const TreeNode& target) {
        const TreeNode* name = storageOf(target).name;
        const bool changes = name != nullptr && name->variable && (!name->type.readOnly || name->type.holdsPointer);
        if (changes)
            use.changed.insert(*name->variable);
        return changes;
    };
    if (node.variable)
        (node.kind == NodeKind::Variable ? use.declared : use.used).insert(*node.variable);
    if (node.kind == NodeKind::Variable && !node.children.empty())
        use.changed.insert(*node.variable);
    if (isAssignment(node))
        change(node.children[0]);
    const bool decays = node.type.form == TreeType::Form::Array && node.kind != NodeKind::Variable && !isIndexed;
    if ((isUnary(node, "&") && change(node.children[0])) || (decays && change(node)))
        use.takesAddress = true;
    for (const TreeNode& child : node.children)
        addUses(child, node.kind == NodeKind::Subscript, use);
}

} // namespace

const TreeNode* findNode(const TreeNode& node, const std::function<bool(const TreeNode&)>& matches)
{
    if (matches(node))
        return &node;
    for (const TreeNode& child : node.children) {
        if (const TreeNode* found = findNode(child, matches))
            return found;
    }
    return nullptr;
}

const TreeNode* findNode(const KernelTree& tree, const std::function<bool(const TreeNode&)>& matches)
{
    return findReached(tree, tree.kernel().body, matches);
}

const TreeNode* findReached(const KernelTree& tree, const TreeNode& node,
                            const std::function<bool(const TreeNode&)>& matches)
{
    std::set<std::size_t> seen;
    for (std::vector pending{&node}; !pending.empty();) {
        const TreeNode& next = *pending.back();
        pending.pop_back();
        const TreeNode* found = findNode(next, [&](const TreeNode& each) {
            if (each.function && seen.insert(*each.function).second)
                pending.push_back(&tree.functions[*each.function].body);
            return matches(each);
        });
        if (found != nullptr)
            return found;
    }
    return nullptr;
}

void forEachNode(const TreeNode& node, const std::function<void(const TreeNode&)>& visit)
{
    findNode(node, [&](const TreeNode& each) { return visit(each), false; });
}

void forEachNode(const KernelTree& tree, const std::function<void(const TreeNode&)>& visit)
{
    for (const TreeFunction& function : tree.functions)
        forEachNode(function.body, visit);
}

bool isAssignment(const TreeNode& node)
{
    const std::string& text = node.text;
    return node.kind == NodeKind::Operator &&
           (text == "++" || text == "--" ||
            (text.ends_with('=') && text != "==" && text != "!=" && text != "<=" && text != ">="));
}

bool isUnary(const TreeNode& node, std::string_view text)
{
    return node.kind == NodeKind::Operator && node.children.size() == 1 && node.text == text;
}

bool isBuiltIn(const TreeNode& node)
{
    return node.kind == NodeKind::Call && !node.function;
}

bool isAtomic(const TreeNode& node)
{
    return isBuiltIn(node) && node.text.find("atom") != std::string::npos;
}

bool isFence(const TreeNode& node)
{
    const std::string& name = node.text;
    return isBuiltIn(node) && !name.starts_with("get_") &&
           (name.ends_with("barrier") || name.ends_with("fence") || name.find("_group_") != std::string::npos);
}

Storage storageOf(const TreeNode& expression)
{
    if (expression.kind == NodeKind::Name)
        return {.name = &expression};
    if (expression.children.empty() ||
        (expression.kind != NodeKind::Subscript && expression.kind != NodeKind::Member && !isUnary(expression, "*")))
        return {};
    // C also allows index[pointer].
    const auto& parts = expression.children;
    const TreeNode& base = isAddress(parts.back().type) ? parts.back() : parts.front();
    if (base.type.form == TreeType::Form::Pointer)
        return {.pointer = &base};
    const Storage outer = storageOf(base);
    return outer.name == nullptr && outer.pointer == nullptr && isAddress(base.type) ? Storage{.pointer = &base}
                                                                                     : outer;
}

bool isDereference(const TreeNode& node)
{
    const TreeNode* pointer = storageOf(node).pointer;
    return pointer != nullptr && (pointer == &node.children.front() || pointer == &node.children.back());
}

bool hasSideEffects(const KernelTree& tree, const TreeNode& node)
{
    const auto acts = [](const TreeNode& each) {
        if (isAssignment(each)) {
            const auto [name, pointer] = storageOf(each.children[0]);
            return name != nullptr ? !name->variable : pointer == nullptr || leadsOutside(pointer->type);
        }
        const auto mayBeWritten = [](const TreeNode& argument) {
            return isAddress(argument.type) && leadsOutside(argument.type) && !argument.passedAsConst;
        };
        return isBuiltIn(each) && (each.text.find("write") != std::string::npos || each.text == "printf" ||
                                   each.text.find("pipe") != std::string::npos || isAtomic(each) || isFence(each) ||
                                   std::ranges::any_of(each.children, mayBeWritten));
    };
    return findReached(tree, node, acts) != nullptr;
}

const TreeNode* findSynchronisation(const KernelTree& tree)
{
    return findNode(tree, [](const TreeNode& node) {
        const TreeNode* pointer = storageOf(node).pointer;
        return isFence(node) || isAtomic(node) ||
               (pointer != nullptr && pointer->type.isVolatile && pointer->type.space != TreeType::Space::Private);
    });
}

VariableUse variableUse(const TreeNode& node)
{
    VariableUse use;
    addUses(node, false, use);
    return use;
}

} // namespace ndtune
