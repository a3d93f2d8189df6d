#include "engine/analyser/evaluation.h"

#include <algorithm>

namespace ndtune {

namespace {

using SymbolKind = IndexSymbol::Kind;

/// One call of a function that has no body in the source.
class BuiltinCall {
public:
    BuiltinCall(Evaluation& evaluation, const Cursor& call, const std::vector<Symbolic>& arguments)
        : m_evaluation(evaluation), m_symbols(evaluation.symbols), m_call(call), m_name(call.name()),
          m_written(call.arguments()), m_arguments(arguments)
    {
    }

    Symbolic evaluate()
    {
        for (const auto kind : {&BuiltinCall::launchQuery, &BuiltinCall::integerFunction, &BuiltinCall::vectorAccess,
                                &BuiltinCall::imageAccess}) {
            if (auto value = (this->*kind)())
                return *value;
        }
        return anyOther();
    }

private:
    SymbolTable::Sources sources() const { return m_symbols.sourcesOf({.parts = m_arguments}); }

    std::optional<Symbolic> launchQuery()
    {
        static const std::map<std::string, SymbolKind> queries{
            {"get_global_id", SymbolKind::GlobalId},    {"get_local_id", SymbolKind::LocalId},
            {"get_group_id", SymbolKind::GroupId},      {"get_local_size", SymbolKind::LocalSize},
            {"get_num_groups", SymbolKind::GroupCount}, {"get_enqueued_local_size", SymbolKind::LocalSize},
            {"get_global_size", SymbolKind::GlobalSize}};
        const auto along = [&](SymbolKind kind, std::size_t axis) { return m_symbols.argument(kind, axis); };
        if (m_name == "get_global_linear_id" || m_name == "get_local_linear_id") {
            const bool isGlobal = m_name == "get_global_linear_id";
            const SymbolKind id = isGlobal ? SymbolKind::GlobalId : SymbolKind::LocalId;
            const SymbolKind size = isGlobal ? SymbolKind::GlobalSize : SymbolKind::LocalSize;
            return Symbolic{(along(id, 2) * along(size, 1) + along(id, 1)) * along(size, 0) + along(id, 0)};
        }
        const auto query = queries.find(m_name);
        if (query == queries.end() || m_arguments.size() != 1)
            return std::nullopt;
        if (const auto axis = m_arguments[0].number.asConstant(); axis && *axis >= 0 && *axis < 3)
            return Symbolic{along(query->second, static_cast<std::size_t>(*axis))};
        return Symbolic{m_symbols.fresh(SymbolKind::Either,
                                        {along(query->second, 0), along(query->second, 1), along(query->second, 2)},
                                        sources())};
    }

    Polynomial extreme(SymbolKind kind, const Polynomial& first, const Polynomial& second)
    {
        const auto a = first.asConstant();
        const auto b = second.asConstant();
        if (a && b && *a >= 0 && *b >= 0)
            return kind == SymbolKind::Least ? std::min(*a, *b) : std::max(*a, *b);
        m_evaluation.compare(first - second, false, m_call);
        return m_symbols.combined(kind, {first, second});
    }

    std::optional<Symbolic> integerFunction()
    {
        using Numbers = const std::vector<Polynomial>&;
        const auto is = [&](std::string_view name, std::size_t count) {
            return m_name == name && m_arguments.size() == count;
        };
        const auto each = [&](const auto& operation) {
            return laneWise(m_evaluation, m_call.type(), m_arguments, operation);
        };
        if (m_name.starts_with("convert_") && m_arguments.size() == 1)
            return convertedTo(m_evaluation, m_arguments[0], m_written[0].type(), m_call.type());
        if (is("mul24", 2))
            return each([&](Numbers x) { return m_symbols.apply("*", x[0], x[1]); });
        if (is("mad24", 3) || is("mad_sat", 3))
            return each([&](Numbers x) { return m_symbols.apply("+", m_symbols.apply("*", x[0], x[1]), x[2]); });
        if (is("min", 2) || is("max", 2))
            return each([&](Numbers x) {
                return extreme(is("min", 2) ? SymbolKind::Least : SymbolKind::Greatest, x[0], x[1]);
            });
        if (is("clamp", 3))
            return each([&](Numbers x) {
                m_evaluation.compare(x[0] - x[2], false, m_call);
                return m_symbols.combined(SymbolKind::Least, {extreme(SymbolKind::Greatest, x[0], x[1]), x[2]});
            });
        if (is("abs", 1))
            return each([&](Numbers x) { return m_symbols.combined(SymbolKind::Greatest, {x[0], x[0] * -1}); });
        if (!is("select", 3) || !isIntegerType(m_call.type()))
            return std::nullopt;
        m_evaluation.use(m_arguments[2]);
        return m_symbols.either(m_arguments[0], m_arguments[1]);
    }

    /// vloadN(offset, pointer), vstoreN(value, offset, pointer), and their forms for half precision.
    std::optional<Symbolic> vectorAccess()
    {
        const bool stores = m_name.starts_with("vstore") && m_arguments.size() == 3;
        if (!stores && !(m_name.starts_with("vload") && m_arguments.size() == 2))
            return std::nullopt;
        const SyntaxType held = stores ? m_written[0].type() : m_call.type();
        const auto item = m_written.back().type().pointee().element();
        if (!held.element() || !item)
            return std::nullopt;
        const ElementType type{item->scalar, held.element()->lanes};
        const std::uint64_t bytes = sizeOf(type.scalar) * type.lanes;
        const std::uint64_t step = m_name.find("a_half") != std::string::npos ? type.bytes() : bytes;
        Symbolic pointer = m_arguments.back();
        pointer.number =
            m_symbols.apply("+", pointer.number, m_arguments[stores ? 1 : 0].number * static_cast<std::int64_t>(step));
        m_evaluation.access(pointer, {.bytes = bytes, .type = type, .reads = !stores, .writes = stores}, m_call);
        if (!stores)
            return m_evaluation.contentsAt(pointer, held);
        m_evaluation.use(m_arguments[0]);
        clobber(pointer, m_arguments[0]);
        return Symbolic();
    }

    std::optional<Symbolic> imageAccess()
    {
        const bool writes = m_name.starts_with("write_image");
        if ((!writes && !m_name.starts_with("read_image")) || m_arguments.size() < 2)
            return std::nullopt;
        const std::size_t at = m_written[1].type().element() ? 1 : 2;
        IndexedAccess access{
            .type = (writes ? m_written.back().type() : m_call.type()).element(), .reads = !writes, .writes = writes};
        const Symbolic& coordinates = m_arguments.at(at);
        for (const Symbolic& coordinate : coordinates.parts.empty() ? std::vector{coordinates} : coordinates.parts)
            access.position.push_back(coordinate.number);
        m_evaluation.access(m_arguments[0], access, m_call);
        m_evaluation.use(m_arguments.back());
        return m_evaluation.contentsAt(m_arguments[0], m_call.type());
    }

    /// Lets the variables that the pointer may point into hold the value.
    void clobber(Symbolic pointer, const Symbolic& value)
    {
        std::erase_if(pointer.pointees, [](const Pointee& pointee) { return pointee.variable == nullptr; });
        if (!pointer.pointees.empty())
            m_evaluation.store(pointer, value, m_call.type(), m_call);
    }

    /// It may read through each pointer, and write through each that is not const.
    Symbolic anyOther()
    {
        const bool isAtomic = m_name.starts_with("atomic_") || m_name.starts_with("atom_");
        const bool isCopy = m_name.starts_with("async_work_group");
        SymbolTable::Sources known = sources();
        bool hasEffect = m_call.type().raw().kind == CXType_Void;
        for (std::size_t index = 0; index < m_arguments.size(); ++index) {
            const SyntaxType type = m_written[index].type();
            if ((!type.isPointer() && !type.isArray()) || m_name == "prefetch")
                continue;
            const SyntaxType item = type.pointee();
            const bool writes =
                !item.isConst() && item.space() != SyntaxType::Space::Constant && !m_name.starts_with("atomic_load");
            m_evaluation.access(m_arguments[index],
                                {.bytes = item.bytes(),
                                 .type = item.element(),
                                 .reads = !isCopy || !writes,
                                 .writes = writes,
                                 .atomic = isAtomic},
                                m_call);
            known.merge(m_symbols.sourcesOf(m_evaluation.contentsAt(m_arguments[index], item)));
            if (writes)
                clobber(m_arguments[index], m_symbols.unknown(item, known));
            hasEffect = true;
        }
        if (!hasEffect)
            return m_symbols.inexact(m_call.type(), m_arguments);
        m_evaluation.use({.parts = m_arguments});
        // A ticket from a counter says nothing of where that counter lies.
        if (isAtomic && !m_arguments.empty())
            return m_evaluation.contentsAt(m_arguments[0], m_call.type());
        Symbolic result = m_symbols.unknown(m_call.type(), known);
        for (const Symbolic& argument : m_call.type().isPointer() ? m_arguments : std::vector<Symbolic>())
            result.pointees.insert(argument.pointees.begin(), argument.pointees.end());
        return result;
    }

    Evaluation& m_evaluation;
    SymbolTable& m_symbols;
    const Cursor& m_call;
    std::string m_name;
    std::vector<Cursor> m_written;
    const std::vector<Symbolic>& m_arguments;
};

} // namespace

Symbolic evaluateBuiltin(Evaluation& evaluation, const Cursor& call, const std::vector<Symbolic>& arguments)
{
    return BuiltinCall(evaluation, call, arguments).evaluate();
}

} // namespace ndtune
