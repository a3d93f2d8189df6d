#include "engine/analyser/evaluation.h"

#include <utility>

namespace ndtune {

namespace {

void declare(Evaluation& evaluation, const Cursor& variable)
{
    if (variable.kind() != CXCursor_VarDecl || evaluation.localArrays.contains(variable.id()))
        return;
    const Cursor value = variable.initialiser();
    evaluation.set(variable.id(),
                   value ? evaluateExpression(evaluation, value) : evaluation.symbols.unknown(variable.type(), {}));
}

void followIf(Evaluation& evaluation, const std::vector<Cursor>& parts)
{
    const auto truth = decideCondition(evaluation, parts[0]);
    std::optional<PathState> other;
    if (!truth)
        other = evaluation.path;
    if (truth.value_or(true))
        followStatement(evaluation, parts[1]);
    if (!truth)
        std::swap(other, evaluation.path);
    if (!truth.value_or(false) && parts.size() > 2)
        followStatement(evaluation, parts[2]);
    evaluation.path = evaluation.joined(std::move(evaluation.path), other);
}

void followSwitch(Evaluation& evaluation, const std::vector<Cursor>& parts)
{
    decideCondition(evaluation, parts.front());
    Evaluation::Exits& exits = evaluation.exits;
    auto outerBroken = std::exchange(exits.broken, evaluation.path);
    auto outerEntry = std::exchange(exits.switchEntry, std::exchange(evaluation.path, std::nullopt));
    followStatement(evaluation, parts.back());
    evaluation.path = evaluation.joined(std::exchange(exits.broken, std::move(outerBroken)), evaluation.path);
    exits.switchEntry = std::move(outerEntry);
}

void leaveTo(Evaluation& evaluation, std::optional<PathState>& exit)
{
    exit = evaluation.joined(std::exchange(evaluation.path, std::nullopt), exit);
}

/// Forgets the variables that were declared since `before` was taken.
void closeScope(Evaluation& evaluation, const PathState& before)
{
    if (evaluation.path)
        std::erase_if(*evaluation.path, [&](const auto& entry) { return !before.contains(entry.first); });
}

} // namespace

void followStatement(Evaluation& evaluation, const Cursor& statement)
{
    const CXCursorKind kind = statement.kind();
    const bool mayHoldCase = kind == CXCursor_CompoundStmt || kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt;
    if (!statement || (!evaluation.path && !mayHoldCase))
        return;
    if (statement.isExpression()) {
        evaluateExpression(evaluation, statement);
        return;
    }
    evaluation.countStep();
    const std::vector<Cursor> parts = statement.children();
    switch (kind) {
    case CXCursor_DeclStmt:
        for (const Cursor& variable : parts)
            declare(evaluation, variable);
        break;
    case CXCursor_IfStmt:
        followIf(evaluation, parts);
        break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt: {
        const PathState before = *evaluation.path;
        followLoop(evaluation, statement);
        closeScope(evaluation, before);
        break;
    }
    case CXCursor_SwitchStmt:
        followSwitch(evaluation, parts);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        evaluation.path = evaluation.joined(std::move(evaluation.path), evaluation.exits.switchEntry);
        followStatement(evaluation, parts.back());
        break;
    case CXCursor_ReturnStmt:
        if (!parts.empty()) {
            const Symbolic value = evaluateExpression(evaluation, parts[0]);
            auto& result = evaluation.exits.result;
            result = result ? evaluation.symbols.either(*result, value) : value;
        }
        leaveTo(evaluation, evaluation.exits.returned);
        break;
    case CXCursor_BreakStmt:
        leaveTo(evaluation, evaluation.exits.broken);
        break;
    case CXCursor_ContinueStmt:
        leaveTo(evaluation, evaluation.exits.continued);
        break;
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
    case CXCursor_GCCAsmStmt:
        evaluation.giveUp();
        break;
    default:
        // A block, a label, or a loop under #pragma unroll.
        for (const Cursor& part : parts) {
            if (part.isExpression() || clang_isStatement(part.kind()) != 0)
                followStatement(evaluation, part);
        }
    }
}

Symbolic followFunction(Evaluation& evaluation, const Cursor& function, const std::vector<Symbolic>& arguments)
{
    if (!evaluation.path)
        return {};
    const PathState before = *evaluation.path;
    const std::vector<Cursor> parameters = function.arguments();
    for (std::size_t index = 0; index < parameters.size() && index < arguments.size(); ++index)
        evaluation.set(parameters[index].id(), arguments[index]);
    Evaluation::Exits outer = std::exchange(evaluation.exits, {});
    ++evaluation.callDepth;
    followStatement(evaluation, function.body());
    --evaluation.callDepth;
    const Evaluation::Exits own = std::exchange(evaluation.exits, std::move(outer));
    evaluation.path = evaluation.joined(std::move(evaluation.path), own.returned);
    closeScope(evaluation, before);
    return own.result.value_or(Symbolic());
}

} // namespace ndtune
