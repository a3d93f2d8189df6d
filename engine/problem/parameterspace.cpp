#include "engine/problem/parameterspace.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <limits>

namespace ndtune {

namespace {

constexpr std::uint64_t maxSteps = 200'000'000;
constexpr std::uint64_t stepsBetweenStopChecks = 4096;

std::uint64_t saturated(double count)
{
    return static_cast<std::uint64_t>(std::min(count, 1e18));
}

class Enumerator {
public:
    Enumerator(const Problem& problem, Variables variables, Slots varied, const std::stop_token& stop)
        : m_problem(problem), m_variables(std::move(variables)), m_point(problem.parameters.size()), m_stop(stop)
    {
        for (std::size_t index = 0; index < problem.parameters.size(); ++index) {
            Axis axis{problem.parameters[index].name, {m_variables[slots::firstParameter + index]}};
            if ((varied & slotOf(index)) != 0)
                axis.values = problem.parameters[index].values;
            // Numbers ascend; words keep the order in which they were written.
            std::ranges::stable_sort(axis.values, {}, [](const Value& value) {
                return toNumber(value).value_or(std::numeric_limits<double>::infinity());
            });
            m_space.axes.push_back(std::move(axis));
        }
        orderLevels();
    }

    ParameterSpace run()
    {
        // Growing by doubling would take up to three times the memory for a moment.
        if (m_problem.constraints.empty() && combinations(slots::parameters) <= Space::maxPoints)
            m_space.indices.reserve(static_cast<std::size_t>(combinations(slots::parameters)) * m_point.size());
        visit(0);
        const Test* last = nullptr;
        for (const Level& level : m_levels) {
            for (const Test& test : level.tests) {
                if (test.rejected == 0)
                    continue;
                last = &test;
                addExclusion(m_space.exclusions, "breaks " + test.condition.text(), {.parameters = test.example},
                             saturated(static_cast<double>(test.rejected) * level.combinationsBelow));
            }
        }
        if (m_space.size == 0 && !m_fault.empty())
            throw InputError(m_fault.front());
        if (m_space.size == 0)
            last->condition.place().fail(
                formatText("no configuration is left after the constraint {}{}", inQuotes(last->condition.text()),
                           m_problem.sizes.empty() ? "" : " with " + toString(m_problem.sizes)));
        return std::move(m_space);
    }

private:
    struct Test {
        Expression condition;
        std::uint64_t rejected = 0;
        Values example;
    };

    /// Level 0 chooses nothing, and each later one a parameter. Its tests need no parameter of a deeper level.
    struct Level {
        std::size_t parameter = 0;
        std::vector<Test> tests;
        double combinationsBelow = 1;
    };

    static Slots slotOf(std::size_t parameter) { return slots::only(slots::firstParameter + parameter); }

    double combinations(Slots open) const
    {
        double count = 1;
        for (std::size_t index = 0; index < m_point.size(); ++index)
            count *= (open & slotOf(index)) != 0 ? static_cast<double>(m_space.axes[index].values.size()) : 1;
        return count;
    }

    /// Chooses next the parameters of whichever constraint is cheapest to complete.
    void orderLevels()
    {
        std::vector<Expression> waiting;
        for (const Expression& constraint : m_problem.constraints)
            std::ranges::move(constraint.conjuncts(), std::back_inserter(waiting));
        Slots open = slots::parameters;
        const auto addLevel = [&](std::size_t parameter) {
            Level& level = m_levels.emplace_back(Level{parameter, {}, combinations(open)});
            const auto ready = [&](const Expression& condition) { return (condition.slotsUsed() & open) == 0; };
            for (const Expression& condition : waiting) {
                if (ready(condition))
                    level.tests.push_back({condition});
            }
            std::erase_if(waiting, ready);
        };
        addLevel(0);
        while (m_levels.size() <= m_point.size()) {
            const auto cheapest = std::ranges::min_element(
                waiting, {}, [&](const Expression& each) { return combinations(each.slotsUsed() & open); });
            const Slots wanted = cheapest == waiting.end() ? open : cheapest->slotsUsed();
            for (std::size_t index = 0; index < m_point.size(); ++index) {
                if ((wanted & open & slotOf(index)) != 0) {
                    open &= ~slotOf(index);
                    addLevel(index);
                }
            }
        }
    }

    bool passes(Test& test)
    {
        try {
            if (test.condition.holds(m_variables))
                return true;
        } catch (const InputError& error) {
            // A division by zero rules the point out: its guard may be a constraint that is tested later.
            if (m_fault.empty())
                m_fault.push_back(error);
        }
        if (test.rejected++ == 0)
            test.example = m_problem.parameterValues(m_variables);
        return false;
    }

    void visit(std::size_t depth)
    {
        if (++m_steps % stepsBetweenStopChecks == 0 && m_stop.stop_requested())
            throw Stopped();
        if (m_steps > maxSteps || m_space.size > Space::maxPoints ||
            (m_problem.constraints.empty() && m_levels.front().combinationsBelow > Space::maxPoints))
            throw InputError(m_problem.path, 0,
                             formatText("the space passes the limit of {} legal configurations, or of {} steps to find "
                                        "them; add constraints or pin parameters",
                                        Space::maxPoints, maxSteps));
        if (!std::ranges::all_of(m_levels[depth].tests, [this](Test& test) { return passes(test); }))
            return;
        if (depth + 1 == m_levels.size()) {
            m_space.indices.insert(m_space.indices.end(), m_point.begin(), m_point.end());
            ++m_space.size;
            return;
        }
        const std::size_t parameter = m_levels[depth + 1].parameter;
        const auto& values = m_space.axes[parameter].values;
        for (std::size_t index = 0; index < values.size(); ++index) {
            m_point[parameter] = static_cast<Space::Index>(index);
            m_variables[slots::firstParameter + parameter] = values[index];
            visit(depth + 1);
        }
    }

    const Problem& m_problem;
    Variables m_variables;
    std::vector<Space::Index> m_point;
    const std::stop_token& m_stop;
    std::vector<Level> m_levels;
    std::vector<InputError> m_fault; ///< the first, if any
    std::uint64_t m_steps = 0;
    ParameterSpace m_space;
};

} // namespace

ParameterSpace enumerateParameters(const Problem& problem, Variables variables, Slots varied,
                                   const std::stop_token& stop)
{
    return Enumerator(problem, std::move(variables), varied, stop).run();
}

const Expression* brokenConstraint(const Problem& problem, const Variables& variables)
{
    for (const Expression& constraint : problem.constraints) {
        try {
            if (!constraint.holds(variables))
                return &constraint;
        } catch (const InputError&) {
            return &constraint;
        }
    }
    return nullptr;
}

} // namespace ndtune
