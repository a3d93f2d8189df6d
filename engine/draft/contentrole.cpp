#include "engine/draft/contentrole.h"

#include <algorithm>

namespace ndtune {

namespace {

ContentRole roleOf(const ModelledKernel& kernel, std::size_t index)
{
    const ArgumentFacts& argument = kernel.facts.arguments[index];
    const IndexModel& model = kernel.model;
    const auto type = argument.accessedAs ? argument.accessedAs : argument.type;
    if (!argument.holdsIndices || argument.kind != ArgumentFacts::Kind::Buffer || (type && isFloating(type->scalar)))
        return ContentRole::Data;
    const auto isIn = [&](const Polynomial& value) {
        return std::ranges::any_of(model.sourcesOf(value), [&](std::size_t source) {
            return model.symbols[source].kind == IndexSymbol::Kind::Contents && model.symbols[source].index == index;
        });
    };
    const auto inLoops = [&](std::size_t operand) {
        return std::ranges::any_of(model.symbols, [&](const IndexSymbol& symbol) {
            return symbol.kind == IndexSymbol::Kind::Counter && symbol.operands.size() == 3 &&
                   isIn(symbol.operands[operand]);
        });
    };
    const auto steers = [&](const auto& isOfKind) {
        return std::ranges::any_of(model.accesses, [&](const IndexedAccess& access) {
            return isOfKind(access) && std::ranges::any_of(access.position, isIn);
        });
    };
    if (argument.atomic)
        return ContentRole::Tickets;
    if (!type)
        return ContentRole::Small;
    const bool isNarrow = sizeOf(type->scalar) < 4;
    if (inLoops(0) && !isNarrow)
        return ContentRole::RowStarts;
    if (inLoops(2))
        return ContentRole::Small;
    if (isNarrow || steers([](const IndexedAccess& access) { return access.atomic; }))
        return ContentRole::Bins;
    if (steers([](const IndexedAccess& access) { return access.isLocalArray; }))
        return ContentRole::Small;
    return steers([](const IndexedAccess& access) { return access.writes; }) ? ContentRole::Targets
                                                                             : ContentRole::Sources;
}

} // namespace

std::vector<ContentRole> contentRoles(const ModelledKernel& kernel)
{
    std::vector<ContentRole> roles;
    for (std::size_t index = 0; index < kernel.facts.arguments.size(); ++index)
        roles.push_back(roleOf(kernel, index));
    return roles;
}

} // namespace ndtune
