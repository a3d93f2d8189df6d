#include "engine/analyser/symboltable.h"

#include <algorithm>
#include <bit>

namespace ndtune {

std::vector<Cursor> fieldsOf(SyntaxType type)
{
    if (type.raw().kind != CXType_Record)
        return {};
    std::vector<Cursor> fields = Cursor(clang_getTypeDeclaration(type.raw())).children();
    std::erase_if(fields, [](const Cursor& field) { return field.kind() != CXCursor_FieldDecl; });
    return fields;
}

bool isUnion(SyntaxType type)
{
    return clang_getTypeDeclaration(type.raw()).kind == CXCursor_UnionDecl;
}

SymbolTable::SymbolTable(IndexModel& model) : m_model(model)
{
    for (std::size_t number = 0; number < IndexModel::launchSymbol(Kind::Argument, 0); ++number)
        argument(static_cast<Kind>(number / 3), number % 3);
}

Polynomial SymbolTable::argument(Kind kind, std::size_t index, std::size_t part)
{
    const auto [entry, isNew] = m_known.try_emplace({kind, index, part, {}}, m_model.symbols.size());
    if (isNew)
        m_model.symbols.push_back({kind, index, part, {}, {entry->second}, kind <= Kind::GroupId});
    return Polynomial::symbol(entry->second);
}

Polynomial SymbolTable::combined(Kind kind, std::vector<Polynomial> operands)
{
    const auto [entry, isNew] = m_known.try_emplace({kind, 0, 0, operands}, m_model.symbols.size());
    return isNew ? fresh(kind, std::move(operands)) : Polynomial::symbol(entry->second);
}

Polynomial SymbolTable::fresh(Kind kind, std::vector<Polynomial> operands, Sources sources, std::size_t index)
{
    // What a load's address depends on has been noted as used, and says nothing of the value.
    for (std::size_t at = 0; at < operands.size() && kind != Kind::Loaded; ++at)
        sources.merge(m_model.sourcesOf(operands[at]));
    bool varies = kind == Kind::Loaded || kind == Kind::Counter || kind == Kind::Unknown;
    for (const Polynomial& operand : operands) {
        for (const std::size_t symbol : operand.symbols())
            varies = varies || m_model.symbols[symbol].varies;
    }
    m_model.symbols.push_back({kind, index, 0, std::move(operands), std::move(sources), varies});
    return Polynomial::symbol(m_model.symbols.size() - 1);
}

Polynomial SymbolTable::simplified(Polynomial value)
{
    constexpr std::size_t maxTerms = 64;
    constexpr std::size_t maxDegree = 8;
    const auto isHuge = [](const auto& term) { return term.first.size() > maxDegree; };
    if (value.terms().size() > maxTerms || std::ranges::any_of(value.terms(), isHuge))
        return fresh(Kind::Unknown, {}, m_model.sourcesOf(value));
    const Sources present = value.symbols();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto number = [&](Kind kind) { return IndexModel::launchSymbol(kind, axis); };
        const auto symbol = [&](Kind kind) { return Polynomial::symbol(number(kind)); };
        if (!present.contains(number(Kind::LocalSize)))
            continue;
        const Polynomial perSize = value.factorOf(number(Kind::LocalSize));
        value += perSize.factorOf(number(Kind::GroupCount)) *
                 (symbol(Kind::GlobalSize) - symbol(Kind::GroupCount) * symbol(Kind::LocalSize));
        const Polynomial perItem = value.factorOf(number(Kind::LocalId));
        const Polynomial perGroup = perSize.factorOf(number(Kind::GroupId));
        for (const auto& [factors, coefficient] : perGroup.terms()) {
            if (perItem.coefficient(factors) == coefficient)
                value += Polynomial(factors, coefficient) * (symbol(Kind::GlobalId) - symbol(Kind::LocalId) -
                                                             symbol(Kind::GroupId) * symbol(Kind::LocalSize));
        }
    }
    return value;
}

Polynomial SymbolTable::divided(Kind kind, const Polynomial& left, const Polynomial& right)
{
    const auto a = left.asConstant();
    const auto b = right.asConstant();
    if (a && b && *a >= 0 && *b > 0)
        return kind == Kind::Quotient ? *a / *b : *a % *b;
    if (const auto exact = b ? left.dividedBy(right) : std::nullopt)
        return kind == Kind::Quotient ? *exact : 0;
    return combined(kind, {left, right});
}

Polynomial SymbolTable::apply(std::string_view operation, const Polynomial& left, const Polynomial& right)
{
    if (operation == "+")
        return simplified(left + right);
    if (operation == "*")
        return simplified(left * right);
    if (operation == "/" || operation == "%")
        return divided(operation == "/" ? Kind::Quotient : Kind::Remainder, left, right);
    if (operation == "-") {
        // a - a / b * b is a common way to write a % b.
        for (const std::size_t number : right.symbols()) {
            const IndexSymbol& symbol = m_model.symbols[number];
            if (symbol.kind == Kind::Quotient && symbol.operands[0] == left &&
                symbol.operands[1] * Polynomial::symbol(number) == right)
                return combined(Kind::Remainder, symbol.operands);
        }
        return simplified(left - right);
    }
    const auto a = left.asConstant();
    const auto b = right.asConstant();
    if ((operation == "<<" || operation == ">>") && b && *b >= 0 && *b < 32)
        return apply(operation == "<<" ? "*" : "/", left, std::int64_t{1} << *b);
    if (a && b && (operation == "&" || operation == "|" || operation == "^"))
        return operation == "&" ? *a & *b : operation == "|" ? *a | *b : *a ^ *b;
    if (operation == "&" && b && *b > INT32_MIN && *b < INT32_MAX) {
        const std::int64_t period = *b < 0 ? -*b : *b + 1;
        if (std::has_single_bit(static_cast<std::uint64_t>(period)))
            return *b < 0 ? divided(Kind::Quotient, left, period) * period : divided(Kind::Remainder, left, period);
    }
    Sources sources = m_model.sourcesOf(left);
    sources.merge(m_model.sourcesOf(right));
    return fresh(Kind::Unknown, {}, std::move(sources));
}

SymbolTable::Sources SymbolTable::sourcesOf(const Symbolic& value) const
{
    Sources sources = m_model.sourcesOf(value.number);
    for (const Symbolic& each : value.parts)
        sources.merge(sourcesOf(each));
    return sources;
}

Symbolic SymbolTable::inexact(SyntaxType type, const std::vector<Symbolic>& operands)
{
    const Sources sources = sourcesOf({.parts = operands});
    std::set<Polynomial> origins;
    for (const Symbolic& operand : operands) {
        const auto real = isReal(operand.number) ? operand.number.asSymbol() : std::nullopt;
        for (const Polynomial& origin : real ? m_model.symbols[*real].operands : std::vector{operand.number}) {
            if (m_model.axisOf(origin))
                origins.insert(origin);
        }
    }
    const auto element = type.element();
    if (origins.size() != 1 || !element || element->lanes != 1)
        return unknown(type, sources);
    return isFloating(element->scalar) ? real(sources, *origins.begin())
                                       : Symbolic{fresh(Kind::Unknown, {*origins.begin()}, sources)};
}

Symbolic SymbolTable::real(const Sources& sources, const Polynomial& origin)
{
    const auto [entry, isNew] = m_reals.try_emplace({sources, origin}, m_model.symbols.size());
    if (isNew) {
        m_realSymbols.insert(entry->second);
        fresh(Kind::Unknown, origin == 0 ? std::vector<Polynomial>() : std::vector{origin}, sources);
    }
    return {Polynomial::symbol(entry->second)};
}

bool SymbolTable::isReal(const Polynomial& value) const
{
    const auto symbol = value.asSymbol();
    return symbol && m_realSymbols.contains(*symbol);
}

Symbolic SymbolTable::shaped(SyntaxType type, const std::function<Polynomial(std::uint64_t)>& make,
                             const Sources& sources, std::uint64_t offset)
{
    const auto element = type.element();
    if (element && isFloating(element->scalar))
        return real(sources);
    if (type.isArray() && !type.isShortArray())
        return anyPart(shaped(type.pointee(), make, sources, offset));
    Symbolic value;
    for (std::uint64_t at = 0; type.isArray() && at < type.bytes(); at += type.pointee().bytes())
        value.parts.push_back(shaped(type.pointee(), make, sources, offset + at));
    for (std::size_t lane = 0; element && element->lanes > 1 && lane < element->lanes; ++lane)
        value.parts.push_back({make(offset + lane * sizeOf(element->scalar))});
    for (const Cursor& field : isUnion(type) ? std::vector<Cursor>() : fieldsOf(type)) {
        const auto bits = static_cast<std::uint64_t>(clang_Cursor_getOffsetOfField(field.raw()));
        value.parts.push_back(shaped(field.type(), make, sources, offset + bits / 8));
    }
    if (value.parts.empty())
        value.number = make(offset);
    return value;
}

Symbolic SymbolTable::unknown(SyntaxType type, const Sources& sources)
{
    return shaped(type, [&](std::uint64_t) { return fresh(Kind::Unknown, {}, sources); }, sources);
}

Symbolic SymbolTable::either(const Symbolic& first, const Symbolic& second)
{
    if (first == second)
        return first;
    if (first.parts.size() != second.parts.size())
        return either(anyPart(first), anyPart(second));
    Symbolic merged{.pointees = first.pointees};
    merged.pointees.insert(second.pointees.begin(), second.pointees.end());
    for (std::size_t index = 0; index < first.parts.size(); ++index)
        merged.parts.push_back(either(first.parts[index], second.parts[index]));
    if (isReal(first.number) || isReal(second.number)) {
        Sources sources = sourcesOf(first);
        sources.merge(sourcesOf(second));
        merged.number = real(sources).number;
        return merged;
    }
    for (const auto& [factors, coefficient] : first.number.terms()) {
        if (second.number.coefficient(factors) == coefficient)
            merged.number += Polynomial(factors, coefficient);
    }
    if (first.number != second.number)
        merged.number += fresh(Kind::Either, {first.number - merged.number, second.number - merged.number});
    return merged;
}

Symbolic SymbolTable::anyPart(const Symbolic& value)
{
    if (value.parts.empty())
        return value;
    Symbolic any = anyPart(value.parts.front());
    for (std::size_t index = 1; index < value.parts.size(); ++index)
        any = either(any, anyPart(value.parts[index]));
    return any;
}

Symbolic SymbolTable::part(const Symbolic& value, std::size_t index)
{
    if (index < value.parts.size())
        return value.parts[index];
    // Two parts of it may differ, so each gets a symbol of its own.
    Symbolic any = anyPart(value);
    if (!isReal(any.number))
        any.number = fresh(Kind::Either, {any.number});
    return any;
}

} // namespace ndtune
