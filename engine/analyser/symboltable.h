#pragma once

#include "engine/analyser/cursor.h"
#include "engine/analyser/symbolic.h"
#include "engine/analysis/indexmodel.h"

#include <tuple>

namespace ndtune {

/// Makes a model's symbols, and does arithmetic with them.
class SymbolTable {
public:
    using Kind = IndexSymbol::Kind;
    using Sources = std::set<std::size_t>;

    explicit SymbolTable(IndexModel& model);

    /// The same symbol for the same kind and index, or the same kind and operands.
    Polynomial argument(Kind kind, std::size_t index, std::size_t part = 0);
    Polynomial combined(Kind kind, std::vector<Polynomial> operands);
    /// A symbol that equals no other.
    Polynomial fresh(Kind kind, std::vector<Polynomial> operands, Sources sources = {}, std::size_t index = 0);

    /// An integer operation of C, other than a comparison.
    Polynomial apply(std::string_view operation, const Polynomial& left, const Polynomial& right);

    /// The result of a test of that value.
    Polynomial truth(const Polynomial& tested) { return fresh(Kind::Either, {0, 1}, m_model.sourcesOf(tested)); }

    Sources sourcesOf(const Symbolic& value) const;
    /// A value of that type, of which only the sources are known.
    Symbolic unknown(SyntaxType type, const Sources& sources);
    /// A floating-point value. Nothing does arithmetic on its symbol, so equal sources share one.
    Symbolic real(const Sources& sources, const Polynomial& origin = 0);
    /// What arithmetic on reals, or a conversion, makes of the operands. Where just one of them comes from a
    /// work-item's position, the result remembers that position.
    Symbolic inexact(SyntaxType type, const std::vector<Symbolic>& operands);
    /// A value of that type whose integers `make` gives, from their offsets in bytes.
    Symbolic shaped(SyntaxType type, const std::function<Polynomial(std::uint64_t)>& make, const Sources& sources,
                    std::uint64_t offset = 0);

    Symbolic either(const Symbolic& first, const Symbolic& second);
    /// One value that stands for any of its parts.
    Symbolic anyPart(const Symbolic& value);
    Symbolic part(const Symbolic& value, std::size_t index);

private:
    /// Writes group id * local size + local id as the global id, and groups * local size as the global size.
    Polynomial simplified(Polynomial value);
    Polynomial divided(Kind kind, const Polynomial& left, const Polynomial& right);
    bool isReal(const Polynomial& value) const;

    IndexModel& m_model;
    std::map<std::tuple<Kind, std::size_t, std::size_t, std::vector<Polynomial>>, std::size_t> m_known;
    std::map<std::pair<Sources, Polynomial>, std::size_t> m_reals;
    std::set<std::size_t> m_realSymbols;
};

/// The members of a structure or a union.
std::vector<Cursor> fieldsOf(SyntaxType type);
bool isUnion(SyntaxType type);

} // namespace ndtune
