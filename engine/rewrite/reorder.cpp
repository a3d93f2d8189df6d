#include "engine/rewrite/reorder.h"

#include "engine/rewrite/effects.h"

#include <algorithm>

namespace ndtune {

namespace {

/// The axes whose position is a term of a value, and those whose position is multiplied on the way.
struct AxisTerms {
    std::array<bool, 3> plain{}, scaled{};

    void add(const AxisTerms& other, bool scales)
    {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            plain[axis] = plain[axis] || (other.plain[axis] && !scales);
            scaled[axis] = scaled[axis] || other.scaled[axis] || (other.plain[axis] && scales);
        }
    }
};

class StrideCounter {
public:
    explicit StrideCounter(const KernelTree& tree) : m_variables(tree.variables.size())
    {
        count(tree.kernel().body, 1);
    }

    std::array<double, 3> cost{}; ///< of the accesses that are far apart along each axis

private:
    AxisTerms termsOf(const TreeNode& node) const
    {
        AxisTerms terms;
        if (node.variable)
            return m_variables[*node.variable];
        if (isBuiltIn(node) && node.text == "get_global_id" && node.children[0].value.value_or(3) < 3)
            terms.plain.at(static_cast<std::size_t>(std::max<std::int64_t>(*node.children[0].value, 0))) = true;
        // A small constant factor is an element's size, and a variable one is a row's.
        const auto isSmall = [](const TreeNode& factor) { return factor.value && *factor.value <= 16; };
        const bool multiplies = node.text == "*" || node.text == "mul24" || node.text == "mad24";
        const std::size_t factors = multiplies && node.children.size() > 1 ? 2 : 0;
        const bool scales = factors != 0 && !isSmall(node.children[0]) && !isSmall(node.children[1]);
        for (std::size_t index = 0; !isDereference(node) && index < node.children.size(); ++index)
            terms.add(termsOf(node.children[index]), scales && index < factors);
        return terms;
    }

    void count(const TreeNode& node, double weight)
    {
        constexpr double turnsOfALoop = 16;
        for (const TreeNode& part : node.children)
            count(part, node.isLoop() ? weight * turnsOfALoop : weight);
        const auto changed = node.kind == TreeNode::Kind::Variable ? node.variable
                             : isAssignment(node)                  ? node.children[0].variable
                                                                   : std::nullopt;
        if (changed && !node.children.empty())
            m_variables[*changed].add(termsOf(node.children.back()), false);
        if (!isDereference(node) || storageOf(node).pointer->type.space != TreeType::Space::Global)
            return;
        AxisTerms address;
        for (const TreeNode& part : node.children)
            address.add(termsOf(part), false);
        for (std::size_t axis = 0; axis < 3; ++axis)
            cost[axis] += address.scaled[axis] ? weight : 0;
    }

    std::vector<AxisTerms> m_variables;
};

} // namespace

void reorderAxes(Draft& draft)
{
    LaunchMapping& mapping = draft.result.mapping;
    mapping.order = draft.recipe.order;
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (mapping.order[axis] != axis)
            mapping.dimensions = std::max(mapping.dimensions, axis + 1);
    }
}

std::array<double, 3> scatteredAccesses(const KernelTree& tree)
{
    return StrideCounter(tree).cost;
}

} // namespace ndtune
