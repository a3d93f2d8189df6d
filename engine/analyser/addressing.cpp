#include "engine/analyser/addressing.h"

#include <algorithm>

namespace ndtune {

namespace {

/// The lanes that a swizzle picks from a vector.
std::vector<std::size_t> lanesOf(const std::string& swizzle, std::size_t lanes)
{
    std::vector<std::size_t> picked;
    const std::size_t half = (lanes + 1) / 2;
    if (swizzle == "lo" || swizzle == "hi" || swizzle == "even" || swizzle == "odd") {
        for (std::size_t at = 0; at < half; ++at)
            picked.push_back(swizzle == "lo" ? at : swizzle == "hi" ? half + at : 2 * at + (swizzle == "odd" ? 1 : 0));
        return picked;
    }
    const bool numeric = swizzle[0] == 's' || swizzle[0] == 'S';
    const std::string_view letters = numeric ? "0123456789abcdef0123456789ABCDEF" : "xyzwrgba";
    for (const char letter : swizzle.substr(numeric ? 1 : 0))
        picked.push_back(letters.find(letter) % (letters.size() / 2));
    return picked;
}

/// The pointer moved by some bytes. For a variable, `field` is the member that it then points to, if that is known.
Symbolic advanced(Evaluation& evaluation, const Symbolic& pointer, const Polynomial& bytes,
                  std::optional<std::size_t> field = {})
{
    Symbolic moved{evaluation.symbols.apply("+", pointer.number, bytes)};
    for (Pointee pointee : pointer.pointees) {
        if (pointee.variable != nullptr && field && !pointee.somewhereInside)
            pointee.fields.push_back(*field);
        else if (pointee.variable != nullptr)
            pointee.somewhereInside = true;
        moved.pointees.insert(pointee);
    }
    return moved;
}

Symbolic picked(Evaluation& evaluation, const Symbolic& vector, const std::vector<std::size_t>& lanes, SyntaxType type)
{
    if (!isIntegerType(type))
        return evaluation.symbols.real(evaluation.symbols.sourcesOf(vector));
    Symbolic value;
    for (const std::size_t lane : lanes)
        value.parts.push_back(evaluation.symbols.part(vector, lane));
    return lanes.size() == 1 ? Symbolic(value.parts.front()) : value;
}

/// With `forAccess`, a constant index picks one element of a variable's array. Such a pointer must not be kept, since
/// it could not be moved to the next element.
Symbolic addressFor(Evaluation& evaluation, const Cursor& written, bool forAccess)
{
    const Cursor expression = written.stripped();
    const std::vector<Cursor> operands = expression.children();
    const auto inside = [&](const Cursor& base) {
        return isPointerLike(base.type()) ? evaluateExpression(evaluation, base)
                                          : addressFor(evaluation, base, forAccess);
    };
    if (expression.kind() == CXCursor_DeclRefExpr) {
        const void* variable = expression.referenced().id();
        if (const auto local = evaluation.localArrays.find(variable); local != evaluation.localArrays.end())
            return {.pointees = {{Pointee::Kind::LocalArray, local->second}}};
        return {.pointees = {{.kind = Pointee::Kind::Variable, .variable = variable}}};
    }
    if (expression.operatorText() == "*" && operands.size() == 1)
        return evaluateExpression(evaluation, operands[0]);
    if (expression.kind() == CXCursor_ArraySubscriptExpr) {
        const std::size_t base = isPointerLike(operands[1].type()) ? 1 : 0;
        const Cursor array = operands[base].stripped();
        // A parameter that is written as an array is a pointer.
        const bool isParameter = array.kind() == CXCursor_DeclRefExpr && array.referenced().kind() == CXCursor_ParmDecl;
        if (const auto index = operands[1 - base].integer();
            forAccess && index >= 0 && array.type().isShortArray() && !isParameter)
            return advanced(evaluation, addressFor(evaluation, array, true),
                            Polynomial(*index) * static_cast<std::int64_t>(expression.type().bytes()),
                            static_cast<std::size_t>(*index));
        const Symbolic pointer = inside(operands[base]);
        return advancedByItems(evaluation, pointer, evaluateExpression(evaluation, operands[1 - base]).number,
                               expression.type());
    }
    if (expression.kind() == CXCursor_MemberRefExpr && !operands.empty()) {
        const SyntaxType record = isPointerLike(operands[0].type()) ? operands[0].type().pointee() : operands[0].type();
        const std::vector<Cursor> fields = fieldsOf(record);
        const auto field = std::ranges::find(fields, expression.referenced().id(), &Cursor::id);
        const bool isExact = field != fields.end() && !isUnion(record);
        return advanced(evaluation, inside(operands[0]),
                        std::max(clang_Cursor_getOffsetOfField(expression.referenced().raw()), 0LL) / 8,
                        isExact ? std::optional<std::size_t>(field - fields.begin()) : std::nullopt);
    }
    evaluation.set(expression.id(), evaluateExpression(evaluation, expression));
    return {.pointees = {{.kind = Pointee::Kind::Variable, .variable = expression.id()}}};
}

} // namespace

bool isPointerLike(SyntaxType type)
{
    return type.isPointer() || type.isArray();
}

std::size_t laneCount(const Cursor& expression)
{
    return expression.type().element().value_or(ElementType()).lanes;
}

Symbolic advancedByItems(Evaluation& evaluation, const Symbolic& pointer, const Polynomial& items, SyntaxType item)
{
    return advanced(evaluation, pointer, items * static_cast<std::int64_t>(std::max<std::uint64_t>(item.bytes(), 1)));
}

Symbolic addressOf(Evaluation& evaluation, const Cursor& written)
{
    return addressFor(evaluation, written, false);
}

Symbolic assign(Evaluation& evaluation, const Cursor& written, bool reads,
                const std::function<Symbolic(const Symbolic&)>& change)
{
    const Cursor target = written.stripped();
    if (target.swizzle().empty()) {
        const Symbolic pointer = addressFor(evaluation, target, true);
        const Symbolic value = change(reads ? evaluation.load(pointer, target.type(), target)
                                            : evaluation.contentsAt(pointer, target.type()));
        evaluation.store(pointer, value, target.type(), target);
        return value;
    }
    const Cursor vector = target.children().front();
    const std::vector<std::size_t> lanes = lanesOf(target.swizzle(), laneCount(vector));
    Symbolic value;
    const auto changeLanes = [&](Symbolic whole) {
        value = change(picked(evaluation, whole, lanes, target.type()));
        if (whole.parts.size() <= std::ranges::max(lanes))
            return evaluation.symbols.either(evaluation.symbols.anyPart(whole), evaluation.symbols.anyPart(value));
        for (std::size_t at = 0; at < lanes.size(); ++at)
            whole.parts[lanes[at]] = lanes.size() == 1 ? value : evaluation.symbols.part(value, at);
        return whole;
    };
    if (vector.type().isPointer()) {
        const Symbolic pointer = advanced(evaluation, evaluateExpression(evaluation, vector), 0);
        value = change(reads ? evaluation.load(pointer, target.type(), target) : Symbolic());
        evaluation.store(pointer, value, vector.type().pointee(), target);
    } else {
        assign(evaluation, vector, reads, changeLanes);
    }
    return value;
}

Symbolic valueAt(Evaluation& evaluation, const Cursor& expression)
{
    const SyntaxType type = expression.type();
    const Cursor declared = expression.kind() == CXCursor_DeclRefExpr ? expression.referenced() : Cursor();
    if (declared && evaluation.path) {
        // A parameter that is written as an array is a pointer.
        const auto found = evaluation.path->find(declared.id());
        if (found != evaluation.path->end() && (!type.isArray() || declared.kind() == CXCursor_ParmDecl))
            return *found->second;
        if (const auto constant = found == evaluation.path->end() ? expression.integer() : std::nullopt)
            return {*constant};
    }
    const Symbolic pointer = addressFor(evaluation, expression, !type.isArray());
    return type.isArray() ? advanced(evaluation, pointer, 0) : evaluation.load(pointer, type, expression);
}

Symbolic swizzled(Evaluation& evaluation, const Cursor& expression)
{
    const Cursor operand = expression.children().front();
    Symbolic vector = evaluateExpression(evaluation, operand);
    if (operand.type().isPointer())
        vector = evaluation.load(vector, operand.type().pointee(), expression);
    return picked(evaluation, vector, lanesOf(expression.swizzle(), laneCount(operand)), expression.type());
}

} // namespace ndtune
