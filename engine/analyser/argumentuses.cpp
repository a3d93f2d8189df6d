#include "engine/analyser/argumentuses.h"

#include <algorithm>

namespace ndtune {

namespace {

class ArgumentUseReader {
public:
    ArgumentUseReader(const IndexModel& model, KernelFacts& facts) : m_model(model), m_facts(facts) {}

    void readAccess(const IndexedAccess& access)
    {
        for (const Polynomial& coordinate : access.position) {
            noteIndices(coordinate);
            if (!access.isLocalArray)
                readIndex(coordinate, access);
        }
        if (access.isLocalArray)
            return;
        ArgumentFacts& argument = m_facts.arguments[access.target];
        argument.read = argument.read || access.reads;
        argument.written = argument.written || access.writes;
        argument.atomic = argument.atomic || access.atomic;
        // Of several types, the one of the widest numbers is most likely the real one.
        const auto isBetter = [&](const ElementType& type) {
            return !argument.accessedAs || sizeOf(type.scalar) > sizeOf(argument.accessedAs->scalar);
        };
        if (access.type && isBetter(*access.type))
            argument.accessedAs = access.type;
    }

    void readComparison(const IndexComparison& comparison)
    {
        const Polynomial& difference = comparison.difference;
        bool limitsLoop = false;
        for (const std::size_t number : difference.symbols()) {
            const IndexSymbol& symbol = m_model.symbols[number];
            if (symbol.kind == Counter && symbol.operands.size() == 3 &&
                (Polynomial::symbol(number) - difference == symbol.operands[2])) {
                limitsLoop = true;
                noteIndices(symbol.operands[2]);
            }
        }
        const auto axis = m_model.axisOf(difference);
        for (const auto& [factors, coefficient] : difference.terms()) {
            const Polynomial term(factors, 1);
            const bool isBound = axis && !comparison.isEquality && !m_model.axisOf(term);
            add(term, {isBound      ? Bound
                       : limitsLoop ? LoopBound
                                    : Condition,
                       isBound ? axis : std::nullopt,
                       {},
                       comparison.place});
        }
    }

private:
    using enum ScalarUse::Role;
    using enum IndexSymbol::Kind;

    void readIndex(const Polynomial& index, const IndexedAccess& access)
    {
        for (const auto& [factors, coefficient] : index.terms()) {
            const bool varies =
                std::ranges::any_of(factors, [&](std::size_t factor) { return m_model.symbols[factor].varies; });
            const auto axis = m_model.axisOf(Polynomial(factors, 1));
            for (const std::size_t factor : factors) {
                const IndexSymbol& symbol = m_model.symbols[factor];
                if (symbol.kind == Argument)
                    add(Polynomial::symbol(factor), {varies ? Stride : Offset, axis, access.target, access.place});
                if (symbol.kind == Quotient || symbol.kind == Remainder)
                    add(symbol.operands[1], {Divisor, m_model.axisOf(symbol.operands[0]), access.target, access.place});
            }
        }
    }

    void noteIndices(const Polynomial& value)
    {
        for (const std::size_t source : m_model.sourcesOf(value)) {
            if (m_model.symbols[source].kind == Contents)
                m_facts.arguments[m_model.symbols[source].index].holdsIndices = true;
        }
    }

    /// Gives the use to each scalar that the value depends on, once for each role, axis and buffer.
    void add(const Polynomial& value, const ScalarUse& use)
    {
        for (const std::size_t number : value.symbols()) {
            if (m_model.symbols[number].kind == Counter)
                continue;
            for (const std::size_t source : m_model.symbols[number].sources) {
                if (m_model.symbols[source].kind != Argument)
                    continue;
                auto& uses = m_facts.arguments[m_model.symbols[source].index].uses;
                const auto isSame = [&](const ScalarUse& other) {
                    return other.role == use.role && other.axis == use.axis && other.buffer == use.buffer;
                };
                if (std::ranges::none_of(uses, isSame))
                    uses.push_back(use);
            }
        }
    }

    const IndexModel& m_model;
    KernelFacts& m_facts;
};

} // namespace

void addArgumentUses(const IndexModel& model, KernelFacts& facts)
{
    ArgumentUseReader reader(model, facts);
    for (const IndexComparison& comparison : model.comparisons)
        reader.readComparison(comparison);
    for (const IndexedAccess& access : model.accesses) {
        reader.readAccess(access);
        const auto has = [&](IndexSymbol::Kind kind) {
            return std::ranges::any_of(access.position,
                                       [&](const Polynomial& at) { return model.dependsOn(at, kind); });
        };
        if (!access.isLocalArray && model.complete &&
            (has(IndexSymbol::Kind::GlobalId) || (has(IndexSymbol::Kind::GroupId) && has(IndexSymbol::Kind::LocalId))))
            facts.arguments[access.target].followsItem = true;
    }
    for (ArgumentFacts& argument : facts.arguments) {
        using enum ArgumentFacts::Kind;
        if (!model.complete && (argument.kind == Buffer || argument.kind == Local || argument.kind == Image)) {
            argument.read = true;
            argument.written = argument.written || !argument.readOnly;
        }
        const bool isAsDeclared =
            argument.type && argument.accessedAs && argument.type->scalar == argument.accessedAs->scalar;
        if (isAsDeclared || !argument.members.empty())
            argument.accessedAs.reset();
    }
}

} // namespace ndtune
