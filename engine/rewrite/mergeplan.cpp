#include "engine/rewrite/mergeplan.h"

#include "engine/rewrite/effects.h"
#include "engine/rewrite/sourcelines.h"

#include <algorithm>

namespace ndtune {

namespace {

using Steps = std::vector<MergeStep>;
using StepKind = MergeStep::Kind;
using Statement = TreeNode::Kind;

/// Whether its parts can be written one by one: no macro brings two of them, or the words between them.
bool hasSeparateParts(const TreeNode& node)
{
    std::size_t end = node.kind == Statement::Operator || node.kind == Statement::Declarations ? 0 : node.at + 1;
    if (node.inMacro && end != 0)
        return false;
    for (const TreeNode& part : node.children) {
        if (part.kind == Statement::Absent)
            continue;
        if (part.kind == Statement::Variable ? part.inMacro : part.span.begin < end)
            return false;
        end = part.span.end;
    }
    return true;
}

bool endsInReturn(const TreeNode& node)
{
    return node.kind == Statement::Return ||
           (node.kind == Statement::Block && !node.children.empty() && endsInReturn(node.children.back()));
}

class MergePlanner {
public:
    MergePlanner(const Draft& draft, const ItemFunction& item) : m_draft(draft), m_tree(draft.tree), m_item(item) {}

    std::optional<MergePlan> plan()
    {
        // A variable that one round finds to vary can make more statements vary in the next.
        for (std::size_t known = SIZE_MAX; known != m_plan.varying.size();) {
            known = m_plan.varying.size();
            m_plan.steps.clear();
            m_committed = false;
            addBlock(m_tree.kernel().body, true, m_plan.steps);
        }
        return m_failed ? std::nullopt : std::optional(std::move(m_plan));
    }

private:
    bool varies(const TreeNode& node) const
    {
        const VariableUse use = variableUse(node);
        const auto isVarying = [&](std::size_t variable) { return m_plan.varying.contains(variable); };
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (m_draft.recipe.factors[axis] > 1 && m_item.usesAxis(node, axis))
                return true;
        }
        return use.takesAddress || std::ranges::any_of(use.used, isVarying) ||
               std::ranges::any_of(use.declared, isVarying) || hasSideEffects(m_tree, node);
    }

    template <typename Test>
    static bool anyOf(const std::vector<MergePiece>& pieces, Test test)
    {
        return std::ranges::any_of(pieces, [&](const MergePiece& piece) {
            return std::ranges::any_of(piece.nodes, [&](const TreeNode* node) { return test(*node); });
        });
    }

    bool acts(const std::vector<MergePiece>& pieces) const
    {
        return anyOf(pieces, [&](const TreeNode& node) { return hasSideEffects(m_tree, node); });
    }

    static bool mayLeave(const MergePiece& piece)
    {
        return piece.form == MergePiece::Form::LeaveIf || piece.form == MergePiece::Form::LeaveUnless ||
               anyOf({piece}, [](const TreeNode& node) { return isLeftBy(node, Statement::Return); });
    }

    void commitBefore(const TreeNode& node, Steps& steps)
    {
        if (!m_committed && hasSideEffects(m_tree, node)) {
            steps.push_back({StepKind::Commit});
            m_committed = true;
        }
    }

    void addPiece(const MergePiece& piece, Steps& steps)
    {
        const bool isGuard = piece.form == MergePiece::Form::LeaveIf || piece.form == MergePiece::Form::LeaveUnless;
        if (!isGuard && !anyOf({piece}, [&](const TreeNode& node) { return varies(node); }))
            return steps.push_back({StepKind::Once, {piece}});
        for (const TreeNode* node : piece.nodes) {
            commitBefore(*node, steps);
            VariableUse use = variableUse(*node);
            m_plan.varying.merge(use.declared);
            m_plan.varying.merge(use.changed);
        }
        m_failed = m_failed || (m_committed && mayLeave(piece));
        // All items pass their guards before any loads, and load before any stores, so that their loads can overlap.
        const bool joins = !steps.empty() && steps.back().kind == StepKind::PerItem &&
                           (mayLeave(piece) || !mayLeave(steps.back().pieces.back())) &&
                           acts(steps.back().pieces) == acts({piece});
        if (!joins)
            steps.push_back({StepKind::PerItem});
        steps.back().pieces.push_back(piece);
    }

    void addBlock(const TreeNode& block, bool isLast, Steps& steps)
    {
        std::vector<MergePiece> pieces;
        for (const TreeNode& statement : block.children) {
            if (statement.kind == Statement::Absent)
                continue;
            if (pieces.empty() || statement.span.begin >= pieces.back().nodes.back()->span.end)
                pieces.emplace_back();
            pieces.back().nodes.push_back(&statement);
        }
        if (isLast && !pieces.empty() && pieces.back().nodes.front()->kind == Statement::Return)
            pieces.pop_back();
        for (const MergePiece& piece : pieces) {
            if (piece.nodes.size() == 1)
                add(*piece.nodes.front(), isLast && &piece == &pieces.back(), steps);
            else
                addPiece(piece, steps);
        }
    }

    /// For a statement that gets braces of its own.
    void addBody(const TreeNode& body, bool isLast, Steps& steps)
    {
        if (body.kind == Statement::Block && !body.inMacro)
            addBlock(body, isLast, steps);
        else
            add(body, isLast, steps);
    }

    void addScope(const TreeNode& block, bool isLast, Steps& steps)
    {
        const auto isNamedTwice = [&](std::size_t variable) {
            return std::ranges::count(m_tree.variables, m_tree.variables[variable].name, &TreeVariable::name) > 1;
        };
        if (isLast && std::ranges::none_of(variableUse(block).declared, isNamedTwice))
            return addBlock(block, true, steps);
        MergeStep scope{StepKind::Scope};
        addBlock(block, isLast, scope.steps);
        steps.push_back(std::move(scope));
    }

    void addDeclarations(const TreeNode& node, Steps& steps)
    {
        for (const TreeNode& each : node.children) {
            if (each.children.empty() && m_plan.varying.contains(*each.variable))
                steps.push_back({.kind = StepKind::Declare, .node = &each});
            else if (node.children.size() == 1)
                addPiece({{&node}}, steps);
            else
                addPiece({{&each}, MergePiece::Form::Printed}, steps);
        }
    }

    void addBranch(const TreeNode& node, bool isLast, Steps& steps)
    {
        if (!isLast)
            commitBefore(node, steps);
        MergeStep branch{.kind = StepKind::Branch, .node = &node};
        const bool before = m_committed;
        addBody(node.children[1], isLast, branch.steps);
        m_committed = before;
        if (node.children.size() > 2)
            addBody(node.children[2], isLast, branch.otherwise);
        steps.push_back(std::move(branch));
    }

    /// An `if` that nearly all items take alike, such as a test of bounds. Where one does not, they all start again.
    bool addGuard(const TreeNode& node, bool isLast, Steps& steps)
    {
        const TreeNode& condition = node.children[0];
        const TreeNode absent;
        const TreeNode& taken = node.children[1];
        const TreeNode& other = node.children.size() > 2 ? node.children[2] : absent;
        const auto length = [](const TreeNode& each) { return each.span.end - each.span.begin; };
        const bool ends = isLast && !findNode(condition, isDereference);
        const bool keepsTaken = ends && 2 * length(other) <= length(taken);
        if (m_committed || hasSideEffects(m_tree, condition) || !hasSideEffects(m_tree, node) ||
            !(keepsTaken || endsInReturn(taken) || (ends && 2 * length(taken) <= length(other))))
            return false;
        addPiece({{&condition}, keepsTaken ? MergePiece::Form::LeaveUnless : MergePiece::Form::LeaveIf}, steps);
        add(keepsTaken ? taken : other, isLast, steps);
        return true;
    }

    void addLoop(const TreeNode& node, Steps& steps)
    {
        const TreeNode& body = node.children[3];
        commitBefore(node, steps);
        MergeStep loop{.kind = StepKind::Loop, .node = &node};
        loop.keepsHeader = !varies(node.children[0]) && !varies(node.children[2]);
        add(node.children[0], false, loop.start);
        if (isLeftBy(body, Statement::Continue))
            addPiece({{&body}, MergePiece::Form::LoopBody}, loop.steps);
        else if (loop.keepsHeader)
            addBody(body, false, loop.steps);
        else
            add(body, false, loop.steps);
        if (!loop.keepsHeader)
            add(node.children[2], false, loop.steps);
        steps.push_back(std::move(loop));
    }

    /// `isLast` says that the kernel ends after it.
    void add(const TreeNode& node, bool isLast, Steps& steps)
    {
        const auto& parts = node.children;
        const auto isPrintable = [&](const TreeNode& each) {
            return each.variable && !m_tree.variables[*each.variable].typeText.empty() &&
                   (each.children.empty() || each.children[0].span.begin > each.at);
        };
        if (node.kind == Statement::Absent)
            return;
        if (varies(node) && node.kind == Statement::Block && !node.inMacro)
            return addScope(node, isLast, steps);
        if (varies(node) && hasSeparateParts(node)) {
            if (node.kind == Statement::Declarations && std::ranges::all_of(parts, isPrintable))
                return addDeclarations(node, steps);
            if (node.kind == Statement::Operator && node.text == ",") {
                add(parts[0], false, steps);
                return add(parts[1], false, steps);
            }
            if (node.kind == Statement::If && !varies(parts[0]))
                return addBranch(node, isLast, steps);
            if (node.kind == Statement::If && addGuard(node, isLast, steps))
                return;
            if (node.isLoop() && node.kind != Statement::Do && !varies(parts[1]) &&
                !isLeftBy(parts[3], Statement::Break))
                return addLoop(node, steps);
        }
        addPiece({{&node}}, steps);
    }

    const Draft& m_draft;
    const KernelTree& m_tree;
    const ItemFunction& m_item;
    MergePlan m_plan;
    bool m_committed = false;
    bool m_failed = false;
};

} // namespace

bool isLeftBy(const TreeNode& node, TreeNode::Kind jump)
{
    if (jump != Statement::Return && (node.isLoop() || (jump == Statement::Break && node.kind == Statement::Switch)))
        return false;
    return node.kind == jump ||
           std::ranges::any_of(node.children, [&](const TreeNode& part) { return isLeftBy(part, jump); });
}

std::optional<MergePlan> planMerge(const Draft& draft, const ItemFunction& item)
{
    const KernelTree& tree = draft.tree;
    const TreeNode& body = tree.kernel().body;
    // The merged copy follows the body, where a macro that the body undefines is gone.
    const auto undefines = [](const SourceLine& line) { return directiveName(line.text) == "undef"; };
    const auto lines =
        sourceLines(std::string_view(tree.text).substr(body.span.begin, body.span.end - body.span.begin), "");
    // An item that waits for a lock must not keep the item that holds it from going on.
    if (findSynchronisation(tree) != nullptr || std::ranges::any_of(lines, undefines) || !hasSideEffects(tree, body) ||
        findNode(body, [](const TreeNode& node) { return node.kind == Statement::Jump; }) != nullptr)
        return std::nullopt;
    return MergePlanner(draft, item).plan();
}

} // namespace ndtune
