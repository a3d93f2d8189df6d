#include "engine/analyser/evaluation.h"

#include <utility>

namespace ndtune {

namespace {

/// Follows two turns of a loop unrecorded. A number that grows by the same step in both is written in terms of the
/// loop's counter, and any other that changes becomes unknown. A third turn, on those values, then stands for all.
class LoopFollower {
public:
    LoopFollower(Evaluation& evaluation, const Cursor& statement)
        : m_evaluation(evaluation), m_symbols(evaluation.symbols), m_loop(statement.loop()),
          m_testsFirst(statement.kind() != CXCursor_DoStmt)
    {
    }

    void follow()
    {
        followStatement(m_evaluation, m_loop.start);
        Evaluation::Exits& exits = m_evaluation.exits;
        auto outerBroken = std::exchange(exits.broken, std::nullopt);
        auto outerContinued = std::exchange(exits.continued, std::nullopt);
        if (!m_testsFirst && m_loop.condition.integer() == 0)
            turn();
        else
            followAllTurns();
        m_evaluation.path = m_evaluation.joined(std::exchange(exits.broken, std::move(outerBroken)), m_evaluation.path);
        exits.continued = std::move(outerContinued);
    }

private:
    struct Progression {
        Polynomial start, step;
    };

    void turn()
    {
        if (m_testsFirst && m_loop.condition && m_evaluation.path)
            decideCondition(m_evaluation, m_loop.condition);
        followStatement(m_evaluation, m_loop.body);
        m_evaluation.path =
            m_evaluation.joined(std::exchange(m_evaluation.exits.continued, std::nullopt), m_evaluation.path);
        followStatement(m_evaluation, m_loop.step);
        if (!m_testsFirst && m_evaluation.path)
            decideCondition(m_evaluation, m_loop.condition);
    }

    void followAllTurns()
    {
        const bool wasRehearsal = std::exchange(m_evaluation.isRehearsal, true);
        const Evaluation::Exits exits = m_evaluation.exits;
        m_states[0] = *m_evaluation.path;
        for (const std::size_t done : {1U, 2U}) {
            turn();
            m_evaluation.path = m_states[done] = m_evaluation.path.value_or(m_states[done - 1]);
        }
        const Polynomial turns = m_symbols.fresh(IndexSymbol::Kind::Counter, {0, 1});
        m_evaluation.path = generalised([&](const Progression& each) { return each.start + each.step * turns; });
        const std::optional<Polynomial> excess = excessOf(m_loop.condition, *turns.asSymbol());
        if (!wasRehearsal)
            recordTypicalTurn(*turns.asSymbol(), excess, exits);
        // Where the number of turns is known, so is what the loop leaves, which an outer loop may need for its own
        // step.
        if (excess && m_testsFirst && m_loop.condition.stripped().operatorText() != "&&") {
            const Polynomial count = turnsWithin(*excess, *turns.asSymbol());
            if (count.asConstant().value_or(0) >= 0)
                m_evaluation.path =
                    generalised([&](const Progression& each) { return each.start + each.step * count; });
        }
    }

    Polynomial turnsWithin(const Polynomial& excess, std::size_t turns)
    {
        const Polynomial step = excess.factorOf(turns);
        return m_symbols.apply("/", step - 1 - excess.without(turns), step);
    }

    void recordTypicalTurn(std::size_t turns, const std::optional<Polynomial>& excess, const Evaluation::Exits& exits)
    {
        m_evaluation.exits = exits;
        m_evaluation.isRehearsal = false;
        const std::size_t counter = enterTypicalTurn(turns, excess);
        const PathState typical = *m_evaluation.path;
        m_evaluation.loops.push_back(counter);
        turn();
        m_evaluation.loops.pop_back();
        // Later turns may pass a value on further than these three did.
        for (const auto& [variable, value] : m_evaluation.path.value_or(PathState())) {
            if (typical.contains(variable) && typical.at(variable) != value)
                m_evaluation.use(*value);
        }
        m_evaluation.path = m_evaluation.joined(typical, m_evaluation.path);
    }

    /// What the condition requires to be negative, if that grows with the turns.
    std::optional<Polynomial> excessOf(const Cursor& written, std::size_t turns)
    {
        const Cursor condition = written ? written.stripped() : written;
        const std::string operation = condition.operatorText();
        const std::vector<Cursor> sides = operation.empty() ? std::vector<Cursor>() : condition.children();
        if (operation == "&&") {
            const auto first = excessOf(sides[0], turns);
            return first ? first : excessOf(sides[1], turns);
        }
        if (operation != "<" && operation != "<=" && operation != ">" && operation != ">=" && operation != "!=")
            return std::nullopt;
        const Polynomial left = evaluateExpression(m_evaluation, sides[0]).number;
        const Polynomial difference = left - evaluateExpression(m_evaluation, sides[1]).number;
        const Polynomial step = difference.factorOf(turns);
        const bool falls = operation[0] == '>' || (operation == "!=" && step.coefficient({}) < 0);
        if (step == 0)
            return std::nullopt;
        return difference * (falls ? -1 : 1) - (operation == "<=" || operation == ">=" ? 1 : 0);
    }

    /// Gives the symbol of the loop's counter.
    std::size_t enterTypicalTurn(std::size_t turns, const std::optional<Polynomial>& excess)
    {
        std::vector<Polynomial> range{0, 1};
        std::optional<Progression> leader;
        if (excess) {
            const Polynomial step = excess->factorOf(turns);
            const Polynomial room = excess->without(turns) * -1;
            range.push_back(turnsWithin(*excess, turns));
            // The variable that the condition tests makes a better counter than the number of turns.
            generalised([&](const Progression& each) {
                if (each.step == step &&
                    (!leader || (each.start + room).terms().size() < (leader->start + room).terms().size()))
                    leader = each;
                return each.start;
            });
            if (leader)
                m_counter = m_symbols.fresh(IndexSymbol::Kind::Counter, {leader->start, step, leader->start + room});
        }
        std::optional<Polynomial> count;
        const auto turnCount = [&] {
            return *(count = count ? count : m_symbols.fresh(IndexSymbol::Kind::Counter, range));
        };
        m_evaluation.path = generalised([&](const Progression& each) {
            const auto ratio = !leader                     ? std::nullopt
                               : each.step == leader->step ? Polynomial(1)
                                                           : each.step.dividedBy(leader->step);
            return each.start + (ratio ? *ratio * (m_counter - leader->start) : each.step * turnCount());
        });
        return *(leader ? m_counter : turnCount()).asSymbol();
    }

    using Placing = std::function<Polynomial(const Progression&)>;

    PathState generalised(const Placing& place)
    {
        PathState state = m_states[0];
        for (auto& [variable, value] : state) {
            const auto& second = m_states[1].at(variable);
            const auto& third = m_states[2].at(variable);
            if (second != value || third != value)
                value = std::make_shared<const Symbolic>(generalised(*value, *second, *third, place));
        }
        return state;
    }

    Symbolic generalised(const Symbolic& first, const Symbolic& second, const Symbolic& third, const Placing& place)
    {
        if (first == second && second == third)
            return first;
        Symbolic value = m_symbols.either(m_symbols.either(first, second), third);
        if (!first.parts.empty() && value.parts.size() == first.parts.size()) {
            for (std::size_t index = 0; index < value.parts.size(); ++index)
                value.parts[index] = generalised(first.parts[index], second.parts[index], third.parts[index], place);
        } else if (const Polynomial step = second.number - first.number;
                   step != 0 && step == third.number - second.number && second.parts.empty() && first.parts.empty()) {
            value.number = place({first.number, step});
        }
        return value;
    }

    Evaluation& m_evaluation;
    SymbolTable& m_symbols;
    Cursor::Loop m_loop;
    bool m_testsFirst;
    std::array<PathState, 3> m_states; ///< before the loop, and after each of two turns
    Polynomial m_counter;
};

} // namespace

void followLoop(Evaluation& evaluation, const Cursor& statement)
{
    LoopFollower(evaluation, statement).follow();
}

} // namespace ndtune
