#include "engine/analyser/evaluation.h"

#include <algorithm>

namespace ndtune {

namespace {

bool isPointerLike(SyntaxType type)
{
    return type.isPointer() || type.isArray();
}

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

std::size_t laneCount(const Cursor& expression)
{
    return expression.type().element().value_or(ElementType()).lanes;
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

Symbolic advancedByItems(Evaluation& evaluation, const Symbolic& pointer, const Polynomial& items, SyntaxType item)
{
    return advanced(evaluation, pointer, items * static_cast<std::int64_t>(std::max<std::uint64_t>(item.bytes(), 1)));
}

/// The address of what an expression names. A value that has none is given a variable.
Symbolic addressOf(Evaluation& evaluation, const Cursor& written)
{
    const Cursor expression = written.stripped();
    const std::vector<Cursor> operands = expression.children();
    const auto inside = [&](const Cursor& base) {
        return isPointerLike(base.type()) ? evaluateExpression(evaluation, base) : addressOf(evaluation, base);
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

Symbolic picked(Evaluation& evaluation, const Symbolic& vector, const std::vector<std::size_t>& lanes, SyntaxType type)
{
    if (!isIntegerType(type))
        return evaluation.symbols.real(evaluation.symbols.sourcesOf(vector));
    Symbolic value;
    for (const std::size_t lane : lanes)
        value.parts.push_back(evaluation.symbols.part(vector, lane));
    return lanes.size() == 1 ? Symbolic(value.parts.front()) : value;
}

/// Stores what `change` makes of the old value, which is loaded only where `reads` says so. Gives the new value.
Symbolic assign(Evaluation& evaluation, const Cursor& written, bool reads,
                const std::function<Symbolic(const Symbolic&)>& change)
{
    const Cursor target = written.stripped();
    if (target.swizzle().empty()) {
        const Symbolic pointer = addressOf(evaluation, target);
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

Symbolic arithmetic(Evaluation& evaluation, const std::string& operation, const Symbolic& left, SyntaxType leftType,
                    const Symbolic& right, SyntaxType rightType, SyntaxType type)
{
    if (isPointerLike(type) && isPointerLike(leftType))
        return advancedByItems(evaluation, left, right.number * (operation == "-" ? -1 : 1), leftType.pointee());
    if (isPointerLike(type))
        return advancedByItems(evaluation, right, left.number, rightType.pointee());
    // The difference of two pointers, or an integer that is changed by a real.
    const bool isPlain = isIntegerType(leftType) && isIntegerType(rightType);
    return laneWise(evaluation, type, {left, right}, [&](const std::vector<Polynomial>& numbers) {
        return evaluation.symbols.apply(isPlain ? operation : "", numbers[0], numbers[1]);
    });
}

Symbolic comparison(Evaluation& evaluation, const Cursor& expression, const Symbolic& left, const Symbolic& right,
                    bool ofIntegers)
{
    const std::string operation = expression.operatorText();
    const bool isEquality = operation == "==" || operation == "!=";
    const bool isNegated = operation == "!=" || operation[0] == '>';
    return laneWise(evaluation, expression.type(), {left, right}, [&](const std::vector<Polynomial>& numbers) {
        const Polynomial difference = ofIntegers ? evaluation.symbols.apply("-", numbers[0], numbers[1]) -
                                                       (operation == "<=" || operation == ">" ? 1 : 0)
                                                 : evaluation.symbols.apply("", numbers[0], numbers[1]);
        const auto a = numbers[0].asConstant();
        const auto b = numbers[1].asConstant();
        // A negative number may stand for a large unsigned one.
        if (ofIntegers && a && b && *a >= 0 && *b >= 0 && laneCount(expression) == 1)
            return Polynomial((isEquality ? *a == *b : difference.coefficient({}) < 0) != isNegated ? 1 : 0);
        evaluation.compare(difference, isEquality, expression);
        return evaluation.symbols.truth(difference);
    });
}

/// Evaluates one of two expressions, or where the condition is open both, on paths that are then joined.
Symbolic chosen(Evaluation& evaluation, const Cursor& condition, const std::function<Symbolic()>& ifTrue,
                const std::function<Symbolic()>& ifFalse)
{
    if (const auto truth = decideCondition(evaluation, condition))
        return *truth ? ifTrue() : ifFalse();
    std::optional<PathState> other = evaluation.path;
    const Symbolic first = ifTrue();
    std::swap(other, evaluation.path);
    const Symbolic second = ifFalse();
    evaluation.path = evaluation.joined(std::move(other), evaluation.path);
    return evaluation.symbols.either(first, second);
}

Symbolic binary(Evaluation& evaluation, const Cursor& expression, const Cursor& first, const Cursor& second)
{
    const std::string operation = expression.operatorText();
    if ((operation == "&&" || operation == "||") && laneCount(expression) == 1) {
        const std::function<Symbolic()> settled = [&] { return Symbolic{operation == "||" ? 1 : 0}; };
        const std::function<Symbolic()> open = [&] {
            const auto truth = decideCondition(evaluation, second);
            return truth ? Symbolic{*truth ? 1 : 0} : evaluation.symbols.unknown(expression.type(), {});
        };
        return chosen(evaluation, first, operation == "&&" ? open : settled, operation == "&&" ? settled : open);
    }
    if (operation == "=" || expression.kind() == CXCursor_CompoundAssignOperator) {
        const Symbolic right = evaluateExpression(evaluation, second);
        return assign(evaluation, first, operation != "=", [&](const Symbolic& old) {
            return operation == "=" ? right
                                    : arithmetic(evaluation, operation.substr(0, operation.size() - 1), old,
                                                 first.type(), right, second.type(), first.type());
        });
    }
    const Symbolic left = evaluateExpression(evaluation, first);
    Symbolic right = evaluateExpression(evaluation, second);
    if (operation == ",")
        return right;
    if (std::ranges::count(std::array{"<", ">", "<=", ">=", "==", "!="}, operation) > 0)
        return comparison(evaluation, expression, left, right, isIntegerType(first.type()));
    return arithmetic(evaluation, operation, left, first.type(), right, second.type(), expression.type());
}

Symbolic unary(Evaluation& evaluation, const Cursor& expression, const Cursor& operand)
{
    const std::string operation = expression.operatorText();
    if (operation == "&")
        return addressOf(evaluation, operand);
    if (operation == "++" || operation == "--") {
        Symbolic before;
        const Symbolic after = assign(evaluation, operand, true, [&](const Symbolic& old) {
            before = old;
            return arithmetic(evaluation, operation.substr(1), old, operand.type(), {1}, operand.type(),
                              operand.type());
        });
        return expression.isPostfix() ? before : after;
    }
    Symbolic value = evaluateExpression(evaluation, operand);
    if (operation != "-" && operation != "~" && operation != "!")
        return value;
    return laneWise(evaluation, expression.type(), {value}, [&](const std::vector<Polynomial>& numbers) {
        if (operation != "!")
            return numbers[0] * -1 - (operation == "~" ? 1 : 0);
        const auto constant = isIntegerType(operand.type()) ? numbers[0].asConstant() : std::nullopt;
        return constant ? Polynomial(*constant == 0 ? 1 : 0) : evaluation.symbols.truth(numbers[0]);
    });
}

Symbolic initialised(Evaluation& evaluation, SyntaxType type, const std::vector<Cursor>& items)
{
    const std::vector<Cursor> fields = fieldsOf(type);
    Symbolic whole{.parts = std::vector<Symbolic>(fields.size())};
    bool isExact = !type.isArray() && !isUnion(type);
    std::size_t next = 0;
    for (const Cursor& item : items) {
        // The children of ".name = value" are the member and the value.
        const std::vector<Cursor> designation =
            item.type().raw().kind == CXType_Void ? item.children() : std::vector<Cursor>();
        const Cursor& given = designation.empty() ? item : designation.back();
        const Symbolic value = evaluateExpression(evaluation, given);
        if (!designation.empty())
            next = static_cast<std::size_t>(std::ranges::find(fields, designation[0].referenced().id(), &Cursor::id) -
                                            fields.begin());
        isExact = isExact && (fields.empty() || (next < fields.size() && designation.size() <= 2 &&
                                                 fields[next].type().bytes() == given.type().bytes()));
        if (isExact && !fields.empty())
            whole.parts[next++] = value;
        else if (type.element() && laneCount(given) > 1)
            for (std::size_t lane = 0; lane < laneCount(given); ++lane)
                whole.parts.push_back(evaluation.symbols.part(value, lane));
        else
            whole.parts.push_back(value);
    }
    if (type.element() && !isIntegerType(type))
        return evaluation.symbols.real(evaluation.symbols.sourcesOf(whole));
    const bool isScalar = fields.empty() && whole.parts.size() == 1;
    return isExact && !isScalar ? whole : evaluation.symbols.anyPart(whole);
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
    const Symbolic pointer = addressOf(evaluation, expression);
    return type.isArray() ? advanced(evaluation, pointer, 0) : evaluation.load(pointer, type, expression);
}

Symbolic called(Evaluation& evaluation, const Cursor& call)
{
    std::vector<Symbolic> arguments;
    for (const Cursor& argument : call.arguments())
        arguments.push_back(evaluateExpression(evaluation, argument));
    const Cursor function = call.definition();
    return function.kind() == CXCursor_FunctionDecl ? followFunction(evaluation, function, arguments)
                                                    : evaluateBuiltin(evaluation, call, arguments);
}

} // namespace

std::optional<bool> decideCondition(Evaluation& evaluation, const Cursor& condition)
{
    const Symbolic value = evaluateExpression(evaluation, condition);
    evaluation.use(value);
    if (condition.stripped().operatorText().empty() && isIntegerType(condition.type()))
        evaluation.compare(value.number, true, condition);
    // What holds in a loop's first turns need not hold in the later ones.
    const auto constant = evaluation.isRehearsal ? condition.integer() : value.number.asConstant();
    return constant && value.parts.empty() && value.pointees.empty() ? std::optional(*constant != 0) : std::nullopt;
}

Symbolic evaluateExpression(Evaluation& evaluation, const Cursor& expression)
{
    evaluation.countStep();
    const SyntaxType type = expression.type();
    std::vector<Cursor> operands = expression.children();
    switch (expression.kind()) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr: // sizeof and its kin
        return {expression.integer().value_or(0)};
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
        return valueAt(evaluation, expression);
    case CXCursor_UnaryOperator:
        return expression.operatorText() == "*" ? valueAt(evaluation, expression)
                                                : unary(evaluation, expression, operands[0]);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return binary(evaluation, expression, operands[0], operands[1]);
    case CXCursor_ConditionalOperator:
        return chosen(
            evaluation, operands[0], [&] { return evaluateExpression(evaluation, operands[1]); },
            [&] { return evaluateExpression(evaluation, operands[2]); });
    case CXCursor_CallExpr:
        return called(evaluation, expression);
    case CXCursor_InitListExpr:
        return initialised(evaluation, type, operands);
    case CXCursor_ParenExpr:
    case CXCursor_CompoundLiteralExpr:
        return evaluateExpression(evaluation, operands.back());
    case CXCursor_StmtExpr: {
        Symbolic last;
        for (const Cursor& statement : operands.front().children()) {
            if (statement.isExpression())
                last = evaluateExpression(evaluation, statement);
            else
                followStatement(evaluation, statement);
        }
        return last;
    }
    default:
        break;
    }
    if (expression.kind() == CXCursor_CStyleCastExpr || expression.isImplicitCast())
        return convertedTo(evaluation, evaluateExpression(evaluation, operands.back()), operands.back().type(), type);
    if (const std::string swizzle = expression.swizzle(); !swizzle.empty()) {
        Symbolic vector = evaluateExpression(evaluation, operands[0]);
        if (operands[0].type().isPointer())
            vector = evaluation.load(vector, operands[0].type().pointee(), expression);
        return picked(evaluation, vector, lanesOf(swizzle, laneCount(operands[0])), type);
    }
    SymbolTable::Sources sources;
    for (const Cursor& operand : operands) {
        if (operand.isExpression())
            sources.merge(evaluation.symbols.sourcesOf(evaluateExpression(evaluation, operand)));
    }
    return evaluation.symbols.unknown(type, sources);
}

} // namespace ndtune
