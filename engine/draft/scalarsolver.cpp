#include "engine/draft/scalarsolver.h"

#include "engine/base/format.h"
#include "engine/draft/strides.h"

#include <algorithm>
#include <bit>

namespace ndtune {

namespace {

/// A power of two near the square root.
std::int64_t sideOf(std::int64_t area)
{
    return std::int64_t{1} << (std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(area, 1))) / 2);
}

/// Whether a loop's counter moves through the neighbours of a work-item's position.
bool isWindow(const IndexModel& model, std::size_t counter)
{
    const auto shifts = [&](const Polynomial& position) {
        const Polynomial step = position.factorOf(counter);
        return step != 0 && model.symbols[counter].operands[1] == 1 &&
               std::ranges::any_of(position.symbols(), [&](std::size_t other) {
                   return model.symbols[other].kind != IndexSymbol::Kind::Counter &&
                          model.axisOf(Polynomial::symbol(other)) && position.factorOf(other) == step;
               });
    };
    const auto isShiftedInside = [&](const IndexSymbol& symbol) {
        return std::ranges::any_of(symbol.operands, shifts);
    };
    return std::ranges::any_of(
               model.accesses,
               [&](const IndexedAccess& access) { return std::ranges::any_of(access.position, shifts); }) ||
           std::ranges::any_of(model.symbols, isShiftedInside);
}

} // namespace

ScalarSolver::ScalarSolver(const ModelledKernel& kernel, const std::vector<ScalarPart>& parts,
                           const DraftChoices& choices, const DraftLaunch& launch, IndexRanges& ranges,
                           Amounts& amounts)
    : m_kernel(kernel), m_model(kernel.model), m_parts(parts), m_choices(choices), m_launch(launch), m_ranges(ranges),
      m_amounts(amounts)
{
    std::set<Polynomial> seen;
    for (const IndexComparison& comparison : m_model.comparisons) {
        if (const auto test = positionTest(m_model, comparison); test && seen.insert(*test).second)
            m_tests.emplace_back(*test, comparison.place);
    }
    applyChoicesAndNames();
    while (solveShare() || solveBound(false) || solveLoop(false) || solveDivisor() || solveBound(true) ||
           clearWayForBound() || solveLoop(true) || solveStride() || guessNext()) {
    }
    makeRoomForHalos();
}

void ScalarSolver::assign(std::size_t symbol, const Amount& value, Reason reason)
{
    m_ranges.assign(symbol, m_amounts.valueOf(value) == 1 ? 1 : value);
    m_reasons[symbol] = std::move(reason);
}

const ScalarPart& ScalarSolver::partOf(std::size_t symbol) const
{
    static const ScalarPart unnamed;
    const auto found = std::ranges::find(m_parts, symbol, &ScalarPart::symbol);
    return found != m_parts.end() ? *found : unnamed;
}

bool ScalarSolver::mayBeLimit(std::size_t symbol) const
{
    const ScalarPart& part = partOf(symbol);
    return !part.shiftsPosition || part.meaning.axis() || part.meaning.isCount();
}

const ScalarPart* ScalarSolver::pairOf(const ScalarPart& part) const
{
    const auto found = std::ranges::find_if(
        m_parts, [&](const ScalarPart& other) { return other.symbol && part.meaning.pairsWith(other.meaning); });
    return found != m_parts.end() ? &*found : nullptr;
}

Amount ScalarSolver::innerSize(const ScalarPart& part, std::int64_t value)
{
    return m_amounts.addSize(part.name, holdsInteger(part.type, value) ? value : INT8_MAX / 2 + 1);
}

void ScalarSolver::applyChoicesAndNames()
{
    for (const ScalarPart& part : m_parts) {
        if (!part.symbol)
            continue;
        const ArgumentName& name = part.meaning;
        if (const auto chosen = m_choices.scalars.find(*part.symbol); chosen != m_choices.scalars.end()) {
            const std::array<Amount, 7> values{
                0, 1, 2, m_launch.axis(0).extent, m_launch.axis(1).extent, m_launch.extents(), m_choices.inner};
            assign(*part.symbol, values.at(static_cast<std::size_t>(chosen->second)), {"found by trial", true});
        } else if (isFloating(part.type)) {
            assign(*part.symbol, 1, {});
        } else if (m_choices.group == Size3{} &&
                   (givesGroupSize(m_model, *part.symbol, 0) || givesGroupSize(m_model, *part.symbol, 1))) {
            assign(*part.symbol, m_launch.axis(givesGroupSize(m_model, *part.symbol, 0) ? 0 : 1).local,
                   {"the size of a group", false, false});
        } else if (name.has("stride") && name.has("x") && pairOf(part) != nullptr) {
            assign(*part.symbol, guessFor(part), {"the size of an element", false, false});
        } else if (name.isOffset() && !name.axis() && !part.multipliesPosition && !part.divides) {
            const bool isGuess = part.isUsed && !part.shiftsPosition && !name.has("offset");
            assign(*part.symbol, 0, {isGuess ? "by its name" : "", isGuess});
        } else if (name.isMargin() && !name.has("type mode")) {
            assign(*part.symbol, name.has("radius rad") ? 2 : 1, {"by its name", part.isUsed});
        }
    }
}

bool ScalarSolver::solveBound(bool lenient)
{
    for (const auto& [test, place] : m_tests) {
        // The test that ends a loop is about where the loop starts: i = id; i < n; i += all.
        const Polynomial atStart = test.substituted([&](std::size_t number) {
            const IndexSymbol& symbol = m_model.symbols[number];
            const bool isOwnTest = symbol.kind == IndexSymbol::Kind::Counter && symbol.operands.size() == 3 &&
                                   Polynomial::symbol(number) - symbol.operands[2] == test;
            return isOwnTest ? symbol.operands[0] : Polynomial::symbol(number);
        });
        const std::set<std::size_t> open = m_ranges.openIn(atStart);
        const unsigned axis = m_model.axisOf(atStart).value_or(0);
        if (open.size() != 1 || !(mayBeLimit(*open.begin()) ||
                                  (lenient && !m_boundedAxes.contains(axis) && !partOf(*open.begin()).isSubtracted)))
            continue;
        Polynomial position;
        Polynomial scale;
        std::int64_t divisor = 1;
        bool isLinear = true;
        for (const auto& [factors, coefficient] : atStart.terms()) {
            const Polynomial term(factors, coefficient);
            if (m_ranges.openIn(term).empty()) {
                position += term;
                continue;
            }
            const IndexSymbol& first = m_model.symbols[factors.front()];
            // x < (n + 3) / 4
            if (factors.size() == 1 && first.kind == IndexSymbol::Kind::Quotient && first.operands[1].asConstant()) {
                scale += first.operands[0].factorOf(*open.begin()) * -coefficient;
                divisor = *first.operands[1].asConstant();
            } else {
                scale += term.factorOf(*open.begin()) * -1;
            }
            isLinear = isLinear && !termVaries(m_model, factors);
        }
        const Amount reach = m_amounts.leading(m_ranges.of(position).high + 1);
        if (!isLinear || m_amounts.valueOf(reach) <= 0 || !m_ranges.openIn(scale).empty() ||
            m_amounts.valueOf(m_ranges.of(scale).high) <= 0)
            continue;
        const std::int64_t halo = 2 * m_launch.axis(axis).offset;
        m_boundedAxes.insert(axis);
        assign(*open.begin(), m_amounts.quotient(reach * divisor, m_ranges.of(scale).high) + halo,
               {formatText("bounds {} at line {}", std::string(1, "xyz"[axis]), place.line)});
        return true;
    }
    return false;
}

bool ScalarSolver::solveLoop(bool lenient)
{
    for (std::size_t counter = 0; counter < m_model.symbols.size(); ++counter) {
        const IndexSymbol& symbol = m_model.symbols[counter];
        if (symbol.kind != IndexSymbol::Kind::Counter || symbol.operands.size() < 3)
            continue;
        const Polynomial length = symbol.operands[2] - symbol.operands[0];
        const bool followsPosition = m_model.dependsOn(length, IndexSymbol::Kind::GlobalId) ||
                                     m_model.dependsOn(length, IndexSymbol::Kind::GroupId);
        for (const std::size_t open : m_ranges.openIn(length)) {
            const ScalarPart& part = partOf(open);
            // An argument that also bounds a position gets its value from that, once the way is clear.
            const bool boundsPosition =
                std::ranges::any_of(m_tests, [&](const auto& test) { return test.first.coefficient({open}) < 0; });
            const bool canWait = followsPosition || (boundsPosition && mayBeLimit(open) &&
                                                     !isWindow(m_model, counter) && part.multipliesPosition);
            if (length.coefficient({open}) < 0 ||
                (lenient ? part.shiftsPosition || part.divides || !m_ranges.openIn(symbol.operands[2]).contains(open) ||
                               part.meaning.isStride()
                         : canWait))
                continue;
            const ArgumentName& name = part.meaning;
            const bool isIndex = std::ranges::any_of(m_model.accesses, [&](const IndexedAccess& access) {
                return std::ranges::count(access.loops, counter) > 0 &&
                       std::ranges::any_of(access.position, [&](const Polynomial& at) {
                           return m_model.contains(at, counter) ||
                                  (at.factorOf(open) == 0 && m_model.contains(at, open));
                       });
            });
            const bool isShared = m_model.dependsOn(symbol.operands[0], IndexSymbol::Kind::LocalId);
            const std::int64_t value =
                part.shrinksStep                                                                                ? 1
                : symbol.operands[0].coefficient({open}) < 0                                                    ? 2
                : !isShared && (isWindow(m_model, counter) || name.has("kernel ksize filter mask window taps")) ? 3
                : !isIndex                                                                                      ? 4
                : isShared ? std::max<std::int64_t>(4 * m_choices.inner, 256)
                           : m_choices.inner;
            assign(open, value == 1 ? 1 : innerSize(part, value), {"limits a loop", value == 1, false});
            return true;
        }
    }
    return false;
}

bool ScalarSolver::solveShare()
{
    // In n / get_num_groups(0), n must leave each group something to do.
    for (const IndexSymbol& symbol : m_model.symbols) {
        const auto divisor = symbol.kind == IndexSymbol::Kind::Quotient ? symbol.operands[1].asSymbol() : std::nullopt;
        if (!divisor)
            continue;
        const IndexSymbol& among = m_model.symbols[*divisor];
        const std::set<std::size_t> open = m_ranges.openIn(symbol.operands[0]);
        const bool isLaunch =
            among.kind == IndexSymbol::Kind::GroupCount || among.kind == IndexSymbol::Kind::GlobalSize;
        if (!isLaunch || open.size() != 1 || m_model.axisOf(symbol.operands[0]))
            continue;
        const DraftLaunch::Axis& axis = m_launch.axis(among.index);
        assign(*open.begin(), axis.extent * (axis.global == axis.extent ? 16 : 1024),
               {"is shared out over the launch", false, false});
        return true;
    }
    return false;
}

bool ScalarSolver::solveDivisor()
{
    using enum IndexSymbol::Kind;
    for (const IndexSymbol& symbol : m_model.symbols) {
        if (symbol.kind != Remainder || !m_ranges.openIn(symbol.operands[0]).empty())
            continue;
        const std::set<std::size_t> open = m_ranges.openIn(symbol.operands[1]);
        const Amount reach = m_amounts.leading(m_ranges.of(symbol.operands[0]).high + 1);
        if (open.empty() || !m_model.axisOf(symbol.operands[0]))
            continue;
        const bool splits = std::ranges::any_of(m_model.symbols, [&](const IndexSymbol& other) {
            return other.kind == Quotient && other.operands == symbol.operands;
        });
        // A flat launch is cut into rows. In one of several dimensions the quotient is a batch, of which one will do.
        const Polynomial scale = symbol.operands[1].factorOf(*open.begin());
        if (open.size() > 1 || (splits && m_kernel.facts.dimensions == 1))
            assign(*open.begin(), innerSize(partOf(*open.begin()), sideOf(m_amounts.valueOf(reach))),
                   {"divides a position", false, false});
        else
            assign(*open.begin(), m_amounts.greater(m_amounts.quotient(reach, m_ranges.of(scale).high), 1),
                   {"divides a position", false, false});
        return true;
    }
    return false;
}

bool ScalarSolver::clearWayForBound()
{
    for (const auto& [test, place] : m_tests) {
        const std::set<std::size_t> open = m_ranges.openIn(test);
        // The limit is the likeliest of those that stand against the position.
        std::optional<std::pair<int, std::size_t>> limit;
        bool isProduct = false;
        for (const auto& [factors, coefficient] : test.terms()) {
            for (const std::size_t factor : factors) {
                if (coefficient > 0 || !open.contains(factor) || termVaries(m_model, factors) || !mayBeLimit(factor))
                    continue;
                const ArgumentName& name = partOf(factor).meaning;
                limit = std::max(limit, std::optional(std::pair((partOf(factor).multipliesPosition ? 2 : 0) +
                                                                    (name.axis() || name.isCount() ? 1 : 0),
                                                                factor)));
                isProduct = isProduct || m_ranges.openIn(Polynomial(factors, 1)).size() > 1;
            }
        }
        if (!limit || open.size() < 2)
            continue;
        const std::size_t other = *open.begin() != limit->second ? *open.begin() : *std::next(open.begin());
        const ScalarPart& part = partOf(other);
        const bool isFactor = isProduct && test.factorOf(limit->second).symbols().contains(other);
        // In y * width + x < n, the stride comes first.
        const Polynomial rows = test.factorOf(other);
        const bool isStride = rows.asSymbol() < IndexModel::launchSymbol(IndexSymbol::Kind::LocalId, 0) &&
                              m_model.axisOf(rows) > 0U &&
                              test.coefficient({IndexModel::launchSymbol(IndexSymbol::Kind::GlobalId, 0)}) != 0;
        if (isFactor)
            assign(other, innerSize(part, sideOf(m_amounts.valueOf(m_ranges.of(test).high))),
                   {formatText("bounds the launch at line {}", place.line)});
        else if (isStride && solveStride())
            return true;
        else
            assign(other,
                   part.shiftsPosition && !part.divides && !part.meaning.isCount() && !part.meaning.isStride() ? 0 : 1,
                   {"", true});
        return true;
    }
    return false;
}

bool ScalarSolver::solveStride()
{
    const auto found = nextStride(m_kernel, m_ranges, m_amounts);
    if (!found)
        return false;
    const IndexedAccess* access = found->access;
    if (access == nullptr) {
        assign(found->symbol, found->value, {"a stride of a flat index", false, false});
        return true;
    }
    const KernelFacts& facts = m_kernel.facts;
    const std::string& buffer =
        access->isLocalArray ? facts.localArrays[access->target].name : facts.arguments[access->target].name;
    const Reason reason{formatText("a stride of {} at line {}", buffer, access->place.line), false, false};
    // Of a pair, the stride goes from row to row and the step from work-item to work-item. Work-items may read the same
    // rows, but one that writes several must step over them all.
    const ScalarPart& part = partOf(found->symbol);
    const ScalarPart* pair = part.meaning.has("x") ? nullptr : pairOf(part);
    const bool isPairOpen = pair != nullptr && !m_ranges.assigned().contains(*pair->symbol);
    if (isPairOpen && pair->isUsed && part.meaning.has("step"))
        assign(*pair->symbol, found->value, reason);
    else
        assign(found->symbol,
               pair != nullptr && !isPairOpen && !access->writes ? m_ranges.assigned().at(*pair->symbol) : found->value,
               reason);
    return true;
}

Amount ScalarSolver::guessFor(const ScalarPart& part)
{
    const ArgumentFacts& argument = m_kernel.facts.arguments[part.argument];
    const ArgumentName& name = part.meaning;
    if (name.isStride() && name.has("x")) {
        // The size of an element, of the buffer that was declared before it.
        for (std::size_t index = part.argument; index-- > 0;) {
            if (const ArgumentFacts& buffer = m_kernel.facts.arguments[index];
                buffer.kind == ArgumentFacts::Kind::Buffer)
                return buffer.accessedAs ? static_cast<std::int64_t>(sizeOf(buffer.accessedAs->scalar)) : 1;
        }
    }
    if (const ScalarPart* pair = pairOf(part); pair != nullptr && m_ranges.assigned().contains(*pair->symbol))
        return m_ranges.assigned().at(*pair->symbol);
    if (name.isOffset() && !part.divides)
        return 0;
    // What is known of the source may do for the destination.
    for (const auto& [symbol, value] : m_ranges.assigned()) {
        if (name.endsLike(partOf(symbol).meaning) && !m_reasons.at(symbol).isGuess && partOf(symbol).isUsed &&
            holdsInteger(part.type, m_amounts.valueOf(value)))
            return value;
    }
    const std::size_t dimensions = m_kernel.facts.dimensions;
    const std::size_t axis = name.axis().value_or(name.isStride() && !name.has("z w") ? 0 : dimensions);
    const Amount extent = axis < dimensions ? m_launch.axis(axis).extent : m_launch.extents();
    // A size that is added to an address is the distance to another plane or row.
    const bool isSize = axis < dimensions || (name.isCount() && dimensions == 1 && !part.divides);
    if (isSize && !name.has("kernel filter block tile local") && holdsInteger(part.type, m_amounts.valueOf(extent)))
        return extent;
    // Of two arguments that are compared, the one in the addresses is an index, which the other limits.
    if (part.isCompared && part.shiftsPosition)
        return 1;
    const auto limitsIndex = [&](const IndexComparison& test) {
        return !test.isEquality && test.difference.symbols().contains(*part.symbol) &&
               std::ranges::any_of(test.difference.symbols(),
                                   [&](std::size_t other) { return partOf(other).shiftsPosition; });
    };
    if (part.isCompared && !part.multipliesPosition && std::ranges::any_of(m_model.comparisons, limitsIndex))
        return m_choices.inner;
    return part.divides || part.multipliesPosition || (!part.shiftsPosition && argument.members.empty()) ? 1 : 0;
}

bool ScalarSolver::guessNext()
{
    // A stride may be waiting for another factor, so those that the kernel uses go first.
    for (const bool used : {true, false}) {
        for (const ScalarPart& part : m_parts) {
            if (part.symbol && part.isUsed == used && !m_ranges.assigned().contains(*part.symbol)) {
                assign(*part.symbol, guessFor(part), {used ? "" : "not used", used});
                return true;
            }
        }
    }
    return false;
}

void ScalarSolver::makeRoomForHalos()
{
    for (const IndexedAccess& access : m_model.accesses) {
        if (access.isLocalArray || !m_choices.shifted.contains(access.target))
            continue;
        const Polynomial& position = access.position.front();
        const Amount missing = m_ranges.of(position).low * -1;
        const auto offset = std::ranges::find_if(m_parts, [&](const ScalarPart& part) {
            return part.symbol && part.shiftsPosition && position.coefficient({*part.symbol}) > 0;
        });
        if (offset == m_parts.end() || m_amounts.valueOf(missing) <= 0)
            continue;
        assign(*offset->symbol,
               m_ranges.assigned().at(*offset->symbol) +
                   m_amounts.quotient(missing, position.coefficient({*offset->symbol})),
               {formatText("leaves room for the halo that line {} reads", access.place.line)});
    }
}

std::pair<Amount, ScalarSolver::Reason> ScalarSolver::solutionOf(const ScalarPart& part)
{
    if (!part.symbol)
        return {guessFor(part), {"", true}};
    return {m_ranges.assigned().at(*part.symbol), m_reasons.at(*part.symbol)};
}

} // namespace ndtune
