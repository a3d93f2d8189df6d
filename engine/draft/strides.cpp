#include "engine/draft/strides.h"

#include "engine/draft/scalarparts.h"

#include <algorithm>
#include <numeric>

namespace ndtune {

namespace {

/// A term of an address that is a position times one open argument, and perhaps times more that is known.
struct OpenStep {
    std::size_t symbol = 0;
    Polynomial scale;
    std::optional<unsigned> axis;
    Polynomial address;
    const IndexedAccess* access = nullptr; ///< null for a flat index that is then divided up again
};

class StrideFinder {
public:
    StrideFinder(const IndexModel& model, IndexRanges& ranges, Amounts& amounts)
        : m_model(model), m_ranges(ranges), m_amounts(amounts)
    {
        for (const IndexedAccess& access : model.accesses) {
            for (const Polynomial& position : access.position)
                addSteps(withoutScaling(position), withoutScaling(position), &access);
        }
        for (const IndexSymbol& symbol : model.symbols) {
            if (symbol.kind == IndexSymbol::Kind::Remainder)
                addSteps(symbol.operands[0], symbol.operands[0], nullptr);
        }
        // Strides are declared from the least to the greatest, unless their axes say otherwise.
        std::ranges::stable_sort(m_steps, {}, &OpenStep::symbol);
    }

    std::optional<FoundStride> next()
    {
        if (m_steps.empty())
            return std::nullopt;
        const auto least = std::ranges::find_if(m_steps, [&](const OpenStep& step) {
            return std::ranges::none_of(m_steps, [&](const OpenStep& other) {
                return other.access == step.access && other.symbol != step.symbol && other.axis &&
                       other.axis < step.axis;
            });
        });
        FoundStride found{least != m_steps.end() ? least->symbol : m_steps.front().symbol};
        // The accesses to one buffer share a row, which has room for all of them.
        std::map<std::pair<bool, std::size_t>, IndexRanges::Range> rows;
        for (const OpenStep& step : m_steps) {
            if (step.symbol != found.symbol)
                continue;
            const auto [low, end] = rowOf(step);
            const auto key = step.access != nullptr ? std::pair(step.access->isLocalArray, step.access->target)
                                                    : std::pair(true, SIZE_MAX);
            auto& row = rows.try_emplace(key, IndexRanges::Range{low, end}).first->second;
            row = {m_amounts.lesser(row.low, low), m_amounts.greater(row.high, end)};
            const Amount length = testsItsEdges() ? m_amounts.leading(row.high - row.low) : row.high - row.low;
            const Amount value = m_amounts.quotient(length, m_ranges.of(leastMultiple(step)).high);
            if (m_amounts.valueOf(value) > m_amounts.valueOf(found.value))
                found = {step.symbol, value, step.access};
        }
        found.value = m_amounts.greater(found.value, 1);
        return found;
    }

private:
    /// 4 * (i * stride / 4), as a stride in bytes gives in an index of floats, becomes i * stride.
    Polynomial withoutScaling(const Polynomial& position) const
    {
        Polynomial plain = position;
        for (const std::size_t number : position.symbols()) {
            const IndexSymbol& symbol = m_model.symbols[number];
            if (symbol.kind != IndexSymbol::Kind::Quotient || !symbol.operands[1].asConstant() ||
                symbol.operands[0].coefficient({}) != 0)
                continue;
            const bool hasArgument = m_model.dependsOn(symbol.operands[0], IndexSymbol::Kind::Argument);
            if (const auto scale = hasArgument ? plain.factorOf(number).dividedBy(symbol.operands[1]) : std::nullopt)
                plain = plain.without(number) + *scale * symbol.operands[0];
        }
        return plain;
    }

    /// The term's factors that are the same for all work-items and turns.
    Polynomial uniformPart(Polynomial::Factors factors, std::int64_t coefficient) const
    {
        std::erase_if(factors, [&](std::size_t factor) { return m_model.symbols[factor].varies; });
        return {factors, coefficient < 0 ? -coefficient : coefficient};
    }

    void addSteps(const Polynomial& part, const Polynomial& address, const IndexedAccess* access, int depth = 0)
    {
        constexpr int maxDepth = 2;
        for (const auto& [factors, coefficient] : part.terms()) {
            const Polynomial term(factors, 1);
            const std::set<std::size_t> open = m_ranges.openIn(term);
            if (open.size() == 1 && termVaries(m_model, factors) && std::ranges::count(factors, *open.begin()) == 1) {
                const bool isId = m_model.symbols[factors.front()].kind <= IndexSymbol::Kind::GroupId;
                m_steps.push_back({*open.begin(), uniformPart(factors, coefficient).factorOf(*open.begin()),
                                   isId ? m_model.axisOf(term) : std::nullopt, address, access});
            }
            // An address that depends on a branch has its strides inside the choice.
            if (factors.size() != 1 || open.empty() || m_model.symbols[factors[0]].kind != IndexSymbol::Kind::Either ||
                depth == maxDepth)
                continue;
            for (const Polynomial& choice : m_model.symbols[factors[0]].operands)
                addSteps(choice * coefficient, address + (choice - term) * coefficient, access, depth + 1);
        }
    }

    /// Where the known part of the address begins and ends, as far as it runs through memory without large gaps.
    IndexRanges::Range rowOf(const OpenStep& step)
    {
        constexpr std::int64_t widestElement = 128;
        const auto bytes =
            static_cast<std::int64_t>(step.access != nullptr ? std::max<std::uint64_t>(step.access->bytes, 1) : 1);
        const Polynomial stepped = step.address.factorOf(step.symbol);
        std::multimap<std::int64_t, std::pair<Polynomial, Amount>> bySteps;
        for (const auto& [factors, coefficient] : step.address.terms()) {
            const Polynomial term(factors, coefficient);
            const Amount distance = m_ranges.of(uniformPart(factors, coefficient)).high;
            // In y * (pitch + 1), the second term belongs to the stride.
            if (m_ranges.openIn(term).empty() && (factors.empty() || stepped.coefficient(factors) == 0))
                bySteps.emplace(m_amounts.valueOf(distance),
                                std::pair(term, termVaries(m_model, factors) ? distance : 0));
        }
        IndexRanges::Range row{0, bytes};
        Amount whole;
        for (const auto& [distance, part] : bySteps) {
            if (step.access != nullptr && distance > widestElement &&
                distance / 4 > m_amounts.valueOf(row.high - row.low))
                break;
            const auto [low, high] = m_ranges.of(part.first);
            row = {row.low + low, row.high + high};
            // The last work-item has a whole step to itself, whatever this access takes of it.
            whole = m_amounts.greater(whole, low == high ? 0 : high - low + part.second);
        }
        return {row.low, m_amounts.greater(row.high, m_amounts.lesser(row.low, 0) + whole)};
    }

    /// The step's scale; less where other accesses lie between its rows, as in a[2 * y * pitch] and a[(2 * y + 1) *
    /// pitch].
    Polynomial leastMultiple(const OpenStep& step) const
    {
        auto multiple = step.scale.asConstant();
        if (!multiple || step.access == nullptr)
            return step.scale;
        for (const OpenStep& other : m_steps) {
            if (other.access != nullptr && other.access->target == step.access->target &&
                other.access->isLocalArray == step.access->isLocalArray)
                multiple = std::gcd(*multiple, (other.address - step.address).coefficient({step.symbol}));
        }
        return *multiple;
    }

    bool testsItsEdges() const
    {
        return std::ranges::any_of(m_model.comparisons, [&](const IndexComparison& comparison) {
            return positionTest(m_model, comparison) && comparison.difference.symbols().size() > 1;
        });
    }

    const IndexModel& m_model;
    IndexRanges& m_ranges;
    Amounts& m_amounts;
    std::vector<OpenStep> m_steps;
};

} // namespace

std::optional<FoundStride> nextStride(const ModelledKernel& kernel, IndexRanges& ranges, Amounts& amounts)
{
    return StrideFinder(kernel.model, ranges, amounts).next();
}

} // namespace ndtune
