#include "engine/analyser/evaluation.h"

namespace ndtune {

void Evaluation::countStep()
{
    constexpr std::size_t maxSteps = 400'000;
    constexpr int maxCallDepth = 40;
    if (++m_steps > maxSteps || callDepth > maxCallDepth)
        throw TooLong();
}

void Evaluation::set(const void* variable, Symbolic value)
{
    if (path)
        (*path)[variable] = std::make_shared<const Symbolic>(std::move(value));
}

std::optional<PathState> Evaluation::joined(std::optional<PathState> first, const std::optional<PathState>& second)
{
    if (!first || !second)
        return first ? first : second;
    std::erase_if(*first, [&](const auto& entry) { return !second->contains(entry.first); });
    for (auto& [variable, value] : *first) {
        if (const auto& other = second->at(variable); other != value)
            value = std::make_shared<const Symbolic>(symbols.either(*value, *other));
    }
    return first;
}

void Evaluation::use(const Symbolic& value)
{
    if (!isRehearsal)
        m_model.used.merge(symbols.sourcesOf(value));
}

void Evaluation::compare(const Polynomial& difference, bool isEquality, const Cursor& where)
{
    if (!isRehearsal && !difference.asConstant())
        m_model.comparisons.push_back({difference, isEquality, where.place()});
}

void Evaluation::access(const Symbolic& pointer, IndexedAccess what, const Cursor& where)
{
    if (isRehearsal)
        return;
    if (what.position.empty())
        what.position = {pointer.number};
    for (const Polynomial& coordinate : what.position)
        use({coordinate});
    what.loops = loops;
    for (const Pointee& pointee : pointer.pointees) {
        if (pointee.kind == Pointee::Kind::Variable)
            continue;
        what.isLocalArray = pointee.kind == Pointee::Kind::LocalArray;
        what.target = pointee.index;
        what.place = where.place();
        m_model.accesses.push_back(what);
    }
}

Symbolic Evaluation::contentsAt(const Symbolic& pointer, SyntaxType type)
{
    std::optional<Symbolic> result;
    for (const Pointee& pointee : pointer.pointees) {
        Symbolic value;
        if (pointee.kind == Pointee::Kind::Argument) {
            const auto sources = symbols.argument(IndexSymbol::Kind::Contents, pointee.index).symbols();
            const auto loaded = [&](std::uint64_t offset) {
                const Polynomial address = pointer.number + static_cast<std::int64_t>(offset);
                return symbols.fresh(IndexSymbol::Kind::Loaded, {address}, sources, pointee.index);
            };
            value = symbols.shaped(type, loaded, sources);
        } else if (pointee.kind == Pointee::Kind::Variable && path && path->contains(pointee.variable)) {
            value = *path->at(pointee.variable);
            for (const std::size_t field : pointee.fields)
                value = symbols.part(value, field);
            if (pointee.somewhereInside)
                value = symbols.part(value, SIZE_MAX);
        } else {
            value = symbols.unknown(type, {});
        }
        result = result ? symbols.either(*result, value) : value;
    }
    return result ? *result : symbols.unknown(type, {});
}

Symbolic Evaluation::load(const Symbolic& pointer, SyntaxType type, const Cursor& where)
{
    access(pointer, {.bytes = type.bytes(), .type = type.element(), .reads = true}, where);
    return contentsAt(pointer, type);
}

Symbolic Evaluation::replaced(Symbolic whole, const Pointee& pointee, std::size_t depth, const Symbolic& value,
                              bool certain)
{
    if (depth == pointee.fields.size() && !pointee.somewhereInside)
        return certain ? value : symbols.either(whole, value);
    if (depth == pointee.fields.size() || pointee.fields[depth] >= whole.parts.size())
        return symbols.either(symbols.anyPart(whole), symbols.anyPart(value));
    Symbolic& member = whole.parts[pointee.fields[depth]];
    member = replaced(member, pointee, depth + 1, value, certain);
    return whole;
}

void Evaluation::store(const Symbolic& pointer, const Symbolic& value, SyntaxType type, const Cursor& where)
{
    access(pointer, {.bytes = type.bytes(), .type = type.element(), .writes = true}, where);
    // Without a target the pointer came out of memory, and may be to any buffer.
    if (pointer.pointees.empty())
        giveUp();
    for (const Pointee& pointee : pointer.pointees) {
        if (pointee.kind != Pointee::Kind::Variable)
            use(value);
        else if (path && path->contains(pointee.variable))
            set(pointee.variable,
                replaced(*path->at(pointee.variable), pointee, 0, value, pointer.pointees.size() == 1));
    }
}

bool isIntegerType(SyntaxType type)
{
    const auto element = type.element();
    return element && !isFloating(element->scalar);
}

Symbolic laneWise(Evaluation& evaluation, SyntaxType type, const std::vector<Symbolic>& operands,
                  const std::function<Polynomial(const std::vector<Polynomial>&)>& operation)
{
    if (!isIntegerType(type))
        return evaluation.symbols.inexact(type, operands);
    Symbolic result;
    for (std::size_t lane = 0; lane < type.element()->lanes; ++lane) {
        std::vector<Polynomial> numbers;
        Symbolic& value = result.parts.emplace_back();
        for (const Symbolic& operand : operands) {
            const Symbolic& each = lane < operand.parts.size() ? operand.parts[lane] : operand;
            numbers.push_back(each.number);
            // A pointer may be cast to an integer, worked on, and cast back.
            value.pointees.insert(each.pointees.begin(), each.pointees.end());
        }
        value.number = operation(numbers);
    }
    return result.parts.size() == 1 ? Symbolic(result.parts.front()) : result;
}

Symbolic convertedTo(Evaluation& evaluation, Symbolic value, SyntaxType from, SyntaxType to)
{
    if (!to.element()) {
        const bool reinterprets = to.isPointer() && from.isPointer() && to.pointee().name() != from.pointee().name();
        std::set<Pointee> pointees;
        for (Pointee pointee : value.pointees) {
            pointee.somewhereInside = pointee.somewhereInside || (reinterprets && pointee.variable != nullptr);
            pointees.insert(pointee);
        }
        value.pointees = pointees;
        return value;
    }
    if (!isIntegerType(to) || (from.element() && !isIntegerType(from)))
        return evaluation.symbols.inexact(to, {value});
    const auto constant = value.number.asConstant();
    if (constant && value.parts.empty() && to.raw().kind == CXType_Bool)
        return {*constant != 0 ? 1 : 0};
    if (constant && *constant > 0 && !holdsInteger(to.element()->scalar, *constant))
        return evaluation.symbols.unknown(to, {});
    const bool splats = to.element()->lanes > 1 && from.element() && from.element()->lanes == 1;
    return splats ? Symbolic{.parts = std::vector(to.element()->lanes, value)} : value;
}

} // namespace ndtune
