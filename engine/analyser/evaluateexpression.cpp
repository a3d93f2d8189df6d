#include "engine/analyser/addressing.h"

#include <algorithm>

namespace ndtune {

namespace {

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
    const auto isElement = [&](const Cursor& item) { return item.type().bytes() == type.pointee().bytes(); };
    bool isExact = type.isArray() ? type.isShortArray() && items.size() * type.pointee().bytes() == type.bytes() &&
                                        std::ranges::all_of(items, isElement)
                                  : !isUnion(type);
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
    const bool isScalar = fields.empty() && !type.isArray() && whole.parts.size() == 1;
    return isExact && !isScalar ? whole : evaluation.symbols.anyPart(whole);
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
    if (!expression.swizzle().empty())
        return swizzled(evaluation, expression);
    SymbolTable::Sources sources;
    for (const Cursor& operand : operands) {
        if (operand.isExpression())
            sources.merge(evaluation.symbols.sourcesOf(evaluateExpression(evaluation, operand)));
    }
    return evaluation.symbols.unknown(type, sources);
}

} // namespace ndtune
