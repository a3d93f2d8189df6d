#include "engine/rewrite/accumulators.h"

#include "engine/rewrite/effects.h"
#include "engine/rewrite/mergeplan.h"

#include <algorithm>
#include <span>

namespace ndtune {

namespace {

bool isElementOf(const TreeNode& node, std::size_t buffer)
{
    return node.kind == TreeNode::Kind::Subscript && node.children[0].variable == buffer;
}

/// Whether nothing but `buffer[index]` can reach the buffer.
bool isOnlySubscripted(const Draft& draft, std::size_t buffer)
{
    const auto& parameters = draft.tree.kernel().parameters;
    const auto index = static_cast<std::size_t>(std::ranges::find(parameters, buffer) - parameters.begin());
    if (index == parameters.size() ||
        !(draft.parameters[index].addsRestrict || draft.tree.variables[buffer].isRestrict))
        return false;
    int others = 0;
    forEachNode(draft.tree.kernel().body, [&](const TreeNode& node) {
        const TreeNode* addressed = isUnary(node, "&") ? storageOf(node.children[0]).pointer : nullptr;
        others += node.variable == buffer || (addressed != nullptr && addressed->variable == buffer) ? 1 : 0;
        others -= isElementOf(node, buffer) ? 1 : 0;
    });
    return others == 0;
}

std::string textWithoutBlanks(const KernelTree& tree, const TreeNode& node)
{
    std::string text = tree.text.substr(node.span.begin, node.span.end - node.span.begin);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
    return text;
}

} // namespace

std::vector<Accumulator> findAccumulators(const Draft& draft, const TreeNode& loop)
{
    const TreeNode& body = loop.children[3];
    // The condition is asked once more before the first turn.
    if (isLeftBy(body, TreeNode::Kind::Continue) || isLeftBy(body, TreeNode::Kind::Return) ||
        loop.children[1].kind == TreeNode::Kind::Absent || !variableUse(loop.children[1]).changed.empty())
        return {};
    const VariableUse inLoop = variableUse(loop);
    const auto changes = [&](const TreeNode& node) {
        return node.kind == TreeNode::Kind::Call || isDereference(node) ||
               (node.variable && (inLoop.changed.contains(*node.variable) || inLoop.declared.contains(*node.variable)));
    };
    std::vector<Accumulator> found;
    const bool isBlock = body.kind == TreeNode::Kind::Block;
    for (const TreeNode& statement : isBlock ? std::span(body.children) : std::span(&body, 1)) {
        if (!isAssignment(statement) || statement.children[0].kind != TreeNode::Kind::Subscript)
            continue;
        const TreeNode& element = statement.children[0];
        const auto buffer = element.children[0].variable;
        if (!buffer || element.type.form != TreeType::Form::Number || !isOnlySubscripted(draft, *buffer) ||
            draft.tree.variables[*buffer].pointeeText.empty() || findNode(element.children[1], changes) != nullptr ||
            std::ranges::count(found, *buffer, &Accumulator::buffer) > 0)
            continue;
        Accumulator accumulator{*buffer};
        for (const TreeNode& part : std::span(loop.children).subspan(1)) {
            forEachNode(part, [&](const TreeNode& node) {
                if (isElementOf(node, *buffer))
                    accumulator.accesses.push_back(&node);
            });
        }
        const auto isSame = [&](const TreeNode* access) {
            return !access->inMacro && body.span.contains(access->at) && draft.tree.text[access->span.end - 1] == ']' &&
                   textWithoutBlanks(draft.tree, *access) == textWithoutBlanks(draft.tree, element) &&
                   variableUse(*access).used == variableUse(element).used;
        };
        if (std::ranges::all_of(accumulator.accesses, isSame))
            found.push_back(std::move(accumulator));
    }
    return found;
}

} // namespace ndtune
