#include "engine/draft/draftlaunch.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include "engine/draft/launchextents.h"
#include "engine/draft/scalarparts.h"

#include <algorithm>
#include <bit>

namespace ndtune {

namespace {

/// Whether one scalar bounds both x and y.
bool isSquare(const KernelFacts& facts)
{
    return std::ranges::any_of(facts.arguments, [](const ArgumentFacts& argument) {
        const auto bounds = [&](unsigned axis) {
            return std::ranges::any_of(argument.uses, [&](const ScalarUse& use) {
                return use.role == ScalarUse::Role::Bound && use.axis == axis;
            });
        };
        return argument.type && argument.type->lanes == 1 && !isFloating(argument.type->scalar) && bounds(0) &&
               bounds(1);
    });
}

/// The group sizes to search along one of so many axes, the usual one first.
std::vector<std::uint64_t> groupSizes(std::size_t searchedAxes, std::uint64_t room)
{
    std::vector<std::uint64_t> sizes = searchedAxes == 1 ? std::vector<std::uint64_t>{64, 16, 32, 128, 256, 8, 4, 2, 1}
                                       : searchedAxes == 2 ? std::vector<std::uint64_t>{8, 4, 16, 2, 1}
                                                           : std::vector<std::uint64_t>{4, 2, 8, 1};
    std::erase_if(sizes, [&](std::uint64_t size) { return size > room; });
    sizes.resize(std::min<std::size_t>(sizes.size(), searchedAxes == 1 ? 5 : 4));
    return sizes;
}

} // namespace

bool DraftLaunch::uses(IndexSymbol::Kind kind, std::size_t axis) const
{
    return m_kernel.model.used.contains(IndexModel::launchSymbol(kind, axis));
}

DraftLaunch::Need DraftLaunch::needOf(std::size_t axis) const
{
    using enum IndexSymbol::Kind;
    const auto& [facts, model] = m_kernel;
    Need need;
    const bool adapts = facts.impliedByArrays && (uses(LocalSize, 0) || uses(LocalSize, 1) || uses(LocalSize, 2));
    (facts.requiredSize[axis] == 0 && adapts ? need.most : need.fixed) = m_choices.group[axis];
    // An array that is padded against bank conflicts has room for more than any group that it is meant for.
    constexpr std::uint64_t warp = 32;
    if (need.most > warp && need.most % warp != 0)
        need.most = std::bit_floor(need.most);
    if (!model.complete)
        return need;
    need.hasExtent = movesAlong(model, axis);
    const Polynomial tile = Polynomial::symbol(IndexModel::launchSymbol(GroupId, axis)) *
                            Polynomial::symbol(IndexModel::launchSymbol(LocalSize, axis));
    const auto hasTile = [&](const Polynomial& value) {
        return std::ranges::any_of(
            value.terms(), [&](const auto& term) { return Polynomial(term.first, 1).dividedBy(tile).has_value(); });
    };
    const bool tiles =
        std::ranges::any_of(model.accesses,
                            [&](const IndexedAccess& each) { return std::ranges::any_of(each.position, hasTile); }) ||
        std::ranges::any_of(model.symbols,
                            [&](const IndexSymbol& each) { return std::ranges::any_of(each.operands, hasTile); });
    need.countsGroups = !need.hasExtent || (!uses(GlobalId, axis) && !tiles);
    // Work-items that cannot be told apart would repeat each other's work, or share their place in local memory.
    const auto isLocalMemory = [](const GroupUse& use) { return use.kind == GroupUse::Kind::LocalMemory; };
    const auto isSubGroup = [](const GroupUse& use) { return use.kind >= GroupUse::Kind::SubGroup; };
    const bool sharesMemory = std::ranges::any_of(facts.groupUses, isLocalMemory) &&
                              (uses(LocalId, 0) || uses(LocalId, 1) || uses(LocalId, 2));
    const bool hasLanes = uses(LocalId, axis) || (axis == 0 && std::ranges::any_of(facts.groupUses, isSubGroup));
    if (need.fixed == 0 && !hasLanes && (need.countsGroups || sharesMemory))
        need.fixed = 1;
    // A kernel that never learns its group's size does other work at each size, so there is nothing to compare.
    const auto isGroupSize = [&](std::size_t symbol) { return givesGroupSize(model, symbol, axis); };
    need.isGuessed = need.fixed == 0 && need.countsGroups && uses(LocalId, axis) && !uses(LocalSize, axis) &&
                     !uses(GlobalSize, axis) && std::ranges::none_of(model.used, isGroupSize);
    if (m_choices.keepsGlobalSize && need.fixed == 0 && !need.isGuessed) {
        need.isGuessed = !need.hasExtent;
        need.countsGroups = !need.hasExtent;
    }
    if (need.isGuessed)
        need.fixed = uses(LocalId, 1) || uses(LocalId, 2) ? (uses(LocalId, 2) ? 4 : 16) : 64;
    return need;
}

DraftLaunch::DraftLaunch(const ModelledKernel& kernel, const DraftChoices& choices, Amounts& amounts)
    : m_kernel(kernel), m_choices(choices), m_amounts(amounts)
{
    const std::size_t dimensions = kernel.facts.dimensions;
    std::size_t open = 0;
    std::uint64_t room = 256;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        const Need& need = m_needs[axis] = needOf(axis);
        m_isTied = m_isTied || need.fixed > 1 || (need.fixed == 0 && need.countsGroups);
        open += need.fixed == 0 ? 1 : 0;
        room = std::max<std::uint64_t>(room / std::max<std::uint64_t>(need.fixed, 1), 1);
    }
    // One argument may give the group's size along both x and y.
    const bool hasSquareGroup =
        m_needs[0].fixed + m_needs[1].fixed == 0 && std::ranges::any_of(kernel.model.used, [&](std::size_t symbol) {
            return givesGroupSize(kernel.model, symbol, 0) && givesGroupSize(kernel.model, symbol, 1);
        });
    m_isTied = m_isTied || open == 0 || hasSquareGroup;
    const bool square = isSquare(kernel.facts) && m_needs[0].hasExtent;
    for (std::size_t index = 0; index < dimensions; ++index) {
        const Need& need = m_needs[index];
        Axis& axis = m_axes[index];
        const std::vector<std::uint64_t> sizes = groupSizes(open, need.most != 0 ? need.most : room);
        if (need.isGuessed) {
            axis.local = amounts.addSize(std::string("group_") + "xyz"[index], static_cast<std::int64_t>(need.fixed));
        } else if (need.fixed != 0) {
            axis.local = static_cast<std::int64_t>(need.fixed);
        } else if (index == 1 && hasSquareGroup) {
            axis.local = m_axes[0].local;
        } else if (m_isTied) {
            m_parameters.push_back({std::string("TUNED_GROUP_") + "XYZ"[index], sizes});
            axis.isTuned = true;
            axis.local = amounts.addName(m_parameters.back().name, static_cast<std::int64_t>(sizes.front()));
        } else {
            axis.isFree = true;
            const std::uint64_t usual = need.most != 0 ? need.most : std::min(sizes.front(), choices.extents[index]);
            axis.local = amounts.addName(std::string("lws_") + "xyz"[index], static_cast<std::int64_t>(usual));
        }
        // With a fixed group, a size in work-items reads better than one in groups.
        const bool inGroups = !need.hasExtent || need.isGuessed || (need.countsGroups && need.fixed <= 1);
        const std::int64_t unit = inGroups ? 1 : amounts.valueOf(axis.local);
        const std::int64_t extent =
            std::max<std::int64_t>(static_cast<std::int64_t>(choices.extents[index]) / unit, 1) * unit;
        const char* const names[] = {
            dimensions == 1 || !(m_needs[1].hasExtent || (dimensions == 3 && m_needs[2].hasExtent)) ? "n" : "width",
            "height", "depth"};
        if (index == 1 && square && amounts.valueOf(m_axes[0].extent) % unit == 0)
            axis.extent = m_axes[0].extent;
        else if (need.hasExtent)
            axis.extent = amounts.addSize(names[index], extent);
        axis.global = inGroups ? axis.extent * axis.local : axis.extent;
        axis.groups = amounts.quotient(axis.global, axis.local);
        axis.offset = need.countsGroups ? 0 : choices.launchOffset;
    }
}

Size3 DraftLaunch::trialSize() const
{
    Size3 size{};
    for (std::size_t index = 0; index < 3; ++index)
        size[index] = static_cast<std::uint64_t>(m_amounts.valueOf(m_axes[index].local));
    return size;
}

bool DraftLaunch::hasDefaultLocal() const
{
    return !m_isTied &&
           std::ranges::any_of(m_needs, [](const Need& need) { return need.hasExtent && need.most + need.fixed != 0; });
}

bool DraftLaunch::guessesLocalSize() const
{
    const KernelFacts& facts = m_kernel.facts;
    if (facts.requiredSize != Size3{} || !facts.dependsOnGroup())
        return false;
    return hasDefaultLocal() || !m_parameters.empty() || std::ranges::any_of(m_needs, &Need::isGuessed) ||
           (m_choices.group != facts.impliedSize && !m_choices.groupIsProven);
}

std::string DraftLaunch::groupNote() const
{
    const KernelFacts& facts = m_kernel.facts;
    const auto at = [](const Place& place) { return formatText("{}:{}", place.file, place.line); };
    if (facts.requiredSize != Size3{})
        return "The kernel requires a group of " + toString(facts.requiredSize) + ".";
    if (!facts.dependsOnGroup())
        return "";
    std::vector<std::string> signs;
    for (const GroupUse& use : facts.groupUses) {
        const std::string sign = (use.kind == GroupUse::Kind::LocalMemory ? "the local array " : "") + use.name;
        if (std::ranges::count(signs, sign) == 0 && signs.size() < 5)
            signs.push_back(sign);
    }
    const std::string start = formatText("The kernel depends on its group, through {}.", join(signs, ", "));
    if (std::ranges::any_of(m_needs, &Need::isGuessed))
        return formatText("{} It is written for one size, which its source does not state: {} is a GUESS.", start,
                          toString(trialSize()));
    if (m_choices.groupIsProven)
        return formatText("{} A trial shows that it is written for {}, since a smaller group leaves local memory "
                          "unwritten.",
                          start, toString(trialSize()));
    if (m_choices.group != facts.impliedSize && facts.impliedSize == Size3{})
        return formatText("{} Its source states no size: {} works in a trial, and is a GUESS.", start,
                          toString(trialSize()));
    if (m_choices.group != facts.impliedSize)
        return formatText("{} The size that {} suggests did not work in a trial: {} is a GUESS.", start,
                          at(facts.impliedAt), toString(trialSize()));
    if (m_choices.group != Size3{})
        return formatText("{} By {} it is written for {}{}.", start, at(facts.impliedAt), toString(trialSize()),
                          m_needs[0].most + m_needs[1].most + m_needs[2].most > 0 ? " at most" : "");
    if (m_isTied)
        return start + " Its work is shared out by group, so the global size follows the local size.";
    if (!facts.perGroupOutputs.empty() && m_axes[0].isFree)
        return formatText("{} It writes a result for each group to {}: to compare local sizes, give that buffer reduce "
                          "= \"sum\", \"min\" or \"max\".",
                          start, facts.arguments[facts.perGroupOutputs.front()].name);
    return start + " Nothing says which size it is written for: give yours as default_local.";
}

void DraftLaunch::writeTo(ProblemDraft& draft) const
{
    const auto list = [&](const auto& textAlong) {
        std::vector<std::string> items;
        for (std::size_t index = 0; index < m_kernel.facts.dimensions; ++index)
            items.push_back(textAlong(m_axes[index], m_needs[index]));
        return join(items, ", ");
    };
    draft.global = list([&](const Axis& axis, const Need&) { return m_amounts.textOf(axis.global); });
    if (m_choices.launchOffset != 0)
        draft.offset = list([](const Axis& axis, const Need&) { return std::to_string(axis.offset); });
    if (m_isTied)
        draft.local = list([&](const Axis& axis, const Need&) { return m_amounts.textOf(axis.local); });
    if (hasDefaultLocal()) {
        draft.maxLocal = list([](const Axis&, const Need& need) {
            return std::to_string(need.fixed != 0 ? need.fixed : need.most != 0 ? need.most : 1024);
        });
        // The driver knows nothing of those limits, so its choice cannot be the baseline.
        draft.defaultLocal =
            list([&](const Axis& axis, const Need&) { return std::to_string(m_amounts.valueOf(axis.local)); });
    }
    draft.parameters = m_parameters;
    draft.groupNote = groupNote();
}

} // namespace ndtune
