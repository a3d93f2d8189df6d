#include "engine/draft/scalarparts.h"

#include "engine/base/format.h"
#include "engine/draft/blockcounts.h"

#include <algorithm>
#include <map>

namespace ndtune {

namespace {

void addLanes(std::size_t argument, const MemberFacts& member, std::size_t& part, const IndexModel& model,
              std::vector<ScalarPart>& parts)
{
    const std::size_t stored = member.type.storedLanes();
    for (std::size_t at = 0; at < member.count * stored; ++at, ++part) {
        const std::size_t lane = at % stored;
        if (lane >= member.type.lanes)
            continue;
        ScalarPart& added = parts.emplace_back(
            ScalarPart{argument, member.name, ArgumentName(member.name.substr(member.name.rfind('.') + 1)),
                       member.type.scalar, member.offset + at * sizeOf(member.type.scalar)});
        added.name += member.count > 1 ? formatText("[{}]", at / stored) : "";
        added.name += stored == 1 ? "" : stored <= 4 ? std::string{'.', "xyzw"[lane]} : formatText(".s{:x}", lane);
        const auto found = std::ranges::find_if(model.symbols, [&](const IndexSymbol& symbol) {
            return symbol.kind == IndexSymbol::Kind::Argument && symbol.index == argument && symbol.part == part;
        });
        if (found != model.symbols.end())
            added.symbol = static_cast<std::size_t>(found - model.symbols.begin());
    }
}

void readRoles(const IndexModel& model, const std::vector<Polynomial>& tests, ScalarPart& part)
{
    const std::size_t own = *part.symbol;
    part.isUsed = model.used.contains(own);
    bool isAdded = false;
    const auto read = [&](const Polynomial& value, bool isTest) {
        // In n - 1 - i, n is a length.
        const bool mirrors = std::ranges::any_of(
            value.terms(), [&](const auto& term) { return term.second < 0 && termVaries(model, term.first); });
        for (const auto& [factors, coefficient] : value.terms()) {
            if (!std::ranges::binary_search(factors, own))
                continue;
            const bool varies = termVaries(model, factors);
            part.multipliesPosition = part.multipliesPosition || varies;
            part.shrinksStep = part.shrinksStep ||
                               (coefficient < 0 && model.symbols[factors.front()].kind == IndexSymbol::Kind::GroupId);
            part.isSubtracted = part.isSubtracted || (!varies && factors.size() == 1 && (coefficient > 0) == isTest);
            isAdded = isAdded || (!isTest && !mirrors);
        }
    };
    std::map<std::pair<bool, std::size_t>, std::set<std::int64_t>> multiples;
    for (const IndexedAccess& access : model.accesses) {
        for (const Polynomial& position : access.position)
            read(position, false);
        multiples[{access.isLocalArray, access.target}].insert(access.position.front().coefficient({own}));
    }
    part.separatesPlanes = std::ranges::any_of(
        multiples, [](const auto& each) { return each.second.size() > 2 && *each.second.begin() >= 0; });
    for (const Polynomial& test : tests)
        read(test, true);
    part.shiftsPosition = (isAdded || part.isSubtracted) && !part.multipliesPosition;
    part.isCompared = std::ranges::any_of(model.comparisons, [&](const IndexComparison& comparison) {
        const Polynomial& difference = comparison.difference;
        if (isFloating(part.type))
            return difference.asSymbol() && model.sourcesOf(difference).contains(own) && !model.axisOf(difference);
        return !comparison.isEquality && difference.coefficient({own}) != 0 && !model.axisOf(difference);
    });
    part.divides = std::ranges::any_of(model.symbols, [&](const IndexSymbol& symbol) {
        const bool isDivision =
            symbol.kind == IndexSymbol::Kind::Quotient || symbol.kind == IndexSymbol::Kind::Remainder;
        return isDivision && symbol.operands[1].symbols().contains(own);
    });
}

} // namespace

bool termVaries(const IndexModel& model, const Polynomial::Factors& factors)
{
    return std::ranges::any_of(factors, [&](std::size_t factor) { return model.symbols[factor].varies; });
}

bool givesGroupSize(const IndexModel& model, std::size_t argument, std::size_t axis)
{
    const auto isTiled = [&](const Polynomial& value) {
        const Polynomial perGroup = value.factorOf(IndexModel::launchSymbol(IndexSymbol::Kind::GroupId, axis));
        const Polynomial perItem = value.factorOf(IndexModel::launchSymbol(IndexSymbol::Kind::LocalId, axis));
        const Polynomial perOther =
            value.factorOf(IndexModel::launchSymbol(IndexSymbol::Kind::LocalId, axis == 0 ? 1 : 0));
        return perGroup != 0 && (perGroup == perItem * Polynomial::symbol(argument) ||
                                 perGroup == perOther * Polynomial::symbol(argument));
    };
    return std::ranges::any_of(
        model.accesses, [&](const IndexedAccess& access) { return std::ranges::any_of(access.position, isTiled); });
}

std::optional<Polynomial> positionTest(const IndexModel& model, const IndexComparison& comparison)
{

    for (const auto& [factors, coefficient] : comparison.difference.terms()) {
        const Polynomial term(factors, 1);
        if (!model.dependsOn(term, IndexSymbol::Kind::GlobalId) && !model.dependsOn(term, IndexSymbol::Kind::GroupId))
            continue;
        // Of equalities, only x == n - 1 tells of an edge.
        const Polynomial test = comparison.difference * (coefficient < 0 ? -1 : 1);
        return !comparison.isEquality || test.coefficient({}) == 1 ? std::optional(test) : std::nullopt;
    }
    return std::nullopt;
}

std::vector<ScalarPart> scalarParts(ModelledKernel& kernel)
{
    const auto blocks = countInBlocks(kernel.model);
    std::vector<ScalarPart> parts;
    for (std::size_t index = 0; index < kernel.facts.arguments.size(); ++index) {
        const ArgumentFacts& argument = kernel.facts.arguments[index];
        if (argument.kind != ArgumentFacts::Kind::Scalar)
            continue;
        std::size_t part = 0;
        if (argument.type)
            addLanes(index, {argument.name, 0, *argument.type}, part, kernel.model, parts);
        for (MemberFacts member : argument.members) {
            member.name = argument.name + "." + member.name;
            addLanes(index, member, part, kernel.model, parts);
        }
    }
    std::vector<Polynomial> tests;
    for (const IndexComparison& comparison : kernel.model.comparisons) {
        if (const auto test = positionTest(kernel.model, comparison))
            tests.push_back(*test);
    }
    for (ScalarPart& part : parts) {
        if (!part.symbol)
            continue;
        readRoles(kernel.model, tests, part);
        part.block = blocks.contains(*part.symbol) ? blocks.at(*part.symbol) : 1;
    }
    return parts;
}

} // namespace ndtune
