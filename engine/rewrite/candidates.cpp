#include "engine/rewrite/candidates.h"

#include "engine/rewrite/constants.h"
#include "engine/rewrite/effects.h"
#include "engine/rewrite/options.h"
#include "engine/rewrite/reorder.h"
#include "engine/rewrite/unroll.h"

#include <algorithm>
#include <iterator>

namespace ndtune {

namespace {

constexpr std::uint64_t mostItemsTried = 64;
constexpr std::uint64_t usualUnroll = 16;

/// Takes from each list in turn, so that a budget which ends early has seen some of each.
std::vector<Recipe> interleaved(const std::vector<std::vector<Recipe>>& lists)
{
    std::vector<Recipe> all;
    for (std::size_t place = 0, before = 1; before != all.size(); ++place) {
        before = all.size();
        for (const auto& list : lists) {
            if (place < list.size())
                all.push_back(list[place]);
        }
    }
    return all;
}

} // namespace

RecipeCandidates::RecipeCandidates(const AnalysedKernel& kernel, const OriginalLaunch& launch, const DeviceInfo& device,
                                   const std::vector<RewriteKind>& wanted, std::vector<Recipe> advised)
    : m_launch(launch), m_device(device), m_advised(std::move(advised)),
      m_integers(possibleConstants(kernel.tree, launch, false)),
      m_numbers(possibleConstants(kernel.tree, launch, true)), m_scattered(scatteredAccesses(kernel.tree)),
      m_hasLongLoop(findNode(kernel.tree, [&](const TreeNode& node) { return isWorthUnrolling(kernel.tree, node); }))
{
    const Recipe everything{true, m_numbers, {2, 1, 1}, {}, {1, 0, 2}, usualUnroll, {}};
    for (const RewriteKind kind : wanted) {
        Recipe alone = everything;
        for (const RewriteKind other : allRewriteKinds())
            alone = other == kind ? alone : alone.without(other);
        if ((kind == RewriteKind::Unroll && !m_hasLongLoop) || (kind == RewriteKind::Reorder && launch.dimensions == 1))
            continue;
        try {
            rewriteKernel(kernel, launch, alone);
            m_allowed.push_back(kind);
        } catch (const RewriteRefused& refusal) {
            m_refusals.push_back(refusal);
        }
    }
}

bool RecipeCandidates::allows(RewriteKind kind) const
{
    return std::ranges::count(m_allowed, kind) > 0;
}

bool RecipeCandidates::isSensible(const Recipe& recipe) const
{
    const std::uint64_t items = volume(recipe.factors);
    // Coarsening must leave enough work-items to fill the device.
    const std::uint64_t least = m_device.computeUnits * (m_device.type == "CPU" ? 8 : 96);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (recipe.factors[axis] > m_launch.gws[axis])
            return false;
    }
    return (items == 1 || (items <= mostItemsTried && volume(m_launch.gws) / items >= least)) &&
           recipe.unroll <= Recipe::maxUnroll / 2 && recipe != Recipe() &&
           std::ranges::all_of(allRewriteKinds(), [&](RewriteKind kind) { return allows(kind) || !recipe.has(kind); });
}

std::vector<Recipe> RecipeCandidates::promises() const
{
    const bool noAlias = allows(RewriteKind::NoAlias);
    std::vector<Recipe> recipes{{noAlias, m_integers}, {noAlias}, {false, m_integers}};
    std::erase_if(recipes, [&](const Recipe& recipe) { return !isSensible(recipe); });
    return recipes;
}

/// The kernel's own order, and one that a finding names or that starts with an axis whose accesses are no more
/// scattered.
std::vector<Size3> RecipeCandidates::orders() const
{
    std::vector<Size3> all{{0, 1, 2}};
    // A trace also sees the strides that the syntax hides in helpers, tables and arguments.
    const auto advised =
        std::ranges::find_if(m_advised, [](const Recipe& each) { return each.has(RewriteKind::Reorder); });
    if (advised != m_advised.end() && allows(RewriteKind::Reorder))
        return {advised->order, all.front()};
    const std::size_t other = m_launch.gws[2] > 1 && (m_launch.gws[1] == 1 || m_scattered[2] < m_scattered[1]) ? 2 : 1;
    const bool isAlone = m_allowed.size() == 1;
    if (allows(RewriteKind::Reorder) && m_launch.gws[other] > 1 &&
        (isAlone || m_launch.gws[0] < 16 || (m_scattered[0] > 0 && m_scattered[other] <= m_scattered[0])))
        all.insert(m_scattered[other] < m_scattered[0] ? all.begin() : all.end(),
                   other == 1 ? Size3{1, 0, 2} : Size3{2, 0, 1});
    return all;
}

std::vector<Recipe> RecipeCandidates::coarsenings(const Recipe& base) const
{
    struct Shape {
        Size3 factors; ///< along the launch's axes
        bool spaced;   ///< along its first
    };
    // Items of one loop share most where they form a square. Without a loop they only need to overlap their loads.
    const std::vector<Shape> shapes =
        m_hasLongLoop
            ? std::vector<Shape>{{{1, 1, 1}}, {{2, 4, 1}, true}, {{1, 4, 1}},       {{1, 1, 4}}, {{4, 4, 1}, true},
                                 {{4, 1, 1}}, {{1, 8, 1}},       {{2, 1, 1}, true}, {{1, 2, 1}}}
            : std::vector<Shape>{{{1, 1, 1}}, {{1, 4, 1}}, {{4, 1, 1}, true}, {{1, 1, 4}}, {{2, 2, 1}, true},
                                 {{4, 1, 1}}, {{2, 4, 1}}, {{2, 1, 1}, true}, {{1, 2, 1}}};
    std::vector<Recipe> recipes;
    for (const auto& [factors, spaced] : shapes) {
        Recipe recipe = base;
        for (std::size_t axis = 0; axis < 3; ++axis)
            recipe.factors[base.order[axis]] = factors[axis];
        recipe.spaced[base.order[0]] = spaced && m_device.type != "CPU";
        if (isSensible(recipe) && recipe.changesLaunch())
            recipes.push_back(recipe);
    }
    return recipes;
}

std::vector<Recipe> RecipeCandidates::shapes(const Recipe& base) const
{
    std::vector<std::vector<Recipe>> lists;
    for (const Size3& order : orders()) {
        Recipe turned = base;
        turned.order = order;
        lists.push_back(coarsenings(turned));
    }
    // Where there are too few work-items to coarsen, only unrolling can overlap loads.
    std::vector<Recipe>& unrolled = lists.emplace_back();
    for (const std::uint64_t count :
         lists.front().empty() ? std::vector<std::uint64_t>{32, 8, 128} : std::vector{usualUnroll}) {
        Recipe recipe = base;
        recipe.unroll = count;
        if (isSensible(recipe))
            unrolled.push_back(recipe);
    }
    std::vector<Recipe> all;
    for (const Recipe& advised : m_advised) {
        Recipe recipe = base;
        recipe.factors = advised.factors;
        recipe.order = advised.order;
        if (isSensible(recipe) && std::ranges::count(all, recipe) == 0)
            all.push_back(recipe);
    }
    std::ranges::copy_if(interleaved(lists), std::back_inserter(all),
                         [&](const Recipe& recipe) { return std::ranges::count(all, recipe) == 0; });
    return all;
}

std::vector<Recipe> RecipeCandidates::neighbours(const Recipe& recipe) const
{
    std::vector<Recipe> more;
    std::vector<Recipe> others;
    const auto add = [&](std::vector<Recipe>& list, const auto& change) {
        Recipe changed = recipe;
        change(changed);
        for (std::size_t axis = 0; axis < 3; ++axis)
            changed.spaced[axis] = changed.spaced[axis] && changed.factors[axis] > 1;
        if (isSensible(changed) && changed != recipe)
            list.push_back(changed);
    };
    const std::size_t first = recipe.order[0];
    for (const std::size_t axis : {recipe.order[1], recipe.order[0], recipe.order[2]}) {
        add(more, [&](Recipe& next) {
            next.spaced[axis] =
                next.spaced[axis] || (axis == first && next.factors[axis] == 1 && m_device.type != "CPU");
            next.factors[axis] *= 2;
        });
    }
    const std::uint64_t items = volume(recipe.factors);
    add(others, [&](Recipe& next) { next.unroll = next.unroll != 0 ? 2 * next.unroll : items > 4 ? 8 : usualUnroll; });
    add(others, [&](Recipe& next) { next.spaced[first] = !next.spaced[first]; });
    // Real numbers come late, since compiling them in may change how operations are fused.
    add(others, [&](Recipe& next) { next.constants = m_numbers; });
    for (const std::size_t axis : recipe.order)
        add(others, [&](Recipe& next) { next.factors[axis] = (next.factors[axis] + 1) / 2; });
    add(others, [&](Recipe& next) { next.unroll = next.unroll > 2 ? next.unroll / 2 : next.unroll; });
    return interleaved({more, others});
}

std::vector<Recipe> RecipeCandidates::withOptions(const Recipe& recipe) const
{
    std::vector<Recipe> recipes;
    for (const auto& options : optionsToTry(m_device, m_launch.mayChangeResults)) {
        Recipe changed = recipe;
        changed.options = options;
        if (isSensible(changed))
            recipes.push_back(changed);
    }
    return recipes;
}

} // namespace ndtune
