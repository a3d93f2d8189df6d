#include "engine/expression/formula.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/expression/term.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace ndtune {

namespace {

using Kind = Term::Kind;

// Work is counted in steps of a few nanoseconds: one for a term, and one for each value that a fast sum reads.
constexpr std::uint64_t sampleSteps = 1 << 24;
constexpr std::uint64_t maxSteps = 1ULL << 34;
constexpr std::uint64_t leastSamples = 16;

bool uses(const Term& term, std::size_t slot)
{
    return (term.slotsUsed & slots::only(slot)) != 0;
}

/// Whether the term has the form a + b * variable.
bool isLinear(const Term& term, std::size_t slot)
{
    if (!uses(term, slot) || term.kind == Kind::Variable)
        return true;
    if (term.kind == Kind::Multiply && uses(*term.operands[0], slot) && uses(*term.operands[1], slot))
        return false;
    return (term.kind == Kind::Add || term.kind == Kind::Subtract || term.kind == Kind::Multiply) &&
           isLinear(*term.operands[0], slot) && isLinear(*term.operands[1], slot);
}

/// Lists a product's factors. False unless each is constant in the sum or walks a buffer in even steps.
bool listFactors(const Term& term, std::size_t slot, std::vector<const Term*>& factors)
{
    if (term.kind == Kind::Multiply && uses(term, slot))
        return listFactors(*term.operands[0], slot, factors) && listFactors(*term.operands[1], slot, factors);
    factors.push_back(&term);
    return !uses(term, slot) || (term.kind == Kind::Element && isLinear(*term.operands[0], slot));
}

/// Evenly spaced scalars of a buffer.
struct Walk {
    Scalar scalar = Scalar::Float;
    const char* start = nullptr;
    std::int64_t stepBytes = 0;

    double at(std::int64_t place) const
    {
        const char* bytes = start + place * stepBytes;
        if (scalar != Scalar::Float)
            return loadScalar(scalar, bytes);
        float value = 0;
        std::memcpy(&value, bytes, sizeof(value));
        return value;
    }
};

class FormulaEvaluator {
public:
    FormulaEvaluator(const Expression& formula, FormulaInputs inputs) : m_formula(formula), m_source(std::move(inputs))
    {
    }

    std::uint64_t steps() const { return m_steps; }

    double at(std::uint64_t index)
    {
        m_variables[slots::firstIndex] = static_cast<std::int64_t>(index);
        try {
            return numberOf(value(*m_formula.term()));
        } catch (const InputError& error) {
            m_formula.place().fail(
                formatText("in {}, for i = {}: {}", inQuotes(m_formula.text()), index, error.cause()));
        }
    }

private:
    static double numberOf(const Value& value)
    {
        if (const auto number = toNumber(value))
            return *number;
        throw InputError("the word " + inQuotes(toString(value)) + " is not a number");
    }

    void spend(std::uint64_t steps, std::uint64_t times = 1)
    {
        if (times > (maxSteps - m_steps) / steps)
            throw InputError(formatText("it takes more than the limit of {} steps", maxSteps));
        m_steps += steps * times;
    }

    Value value(const Term& term)
    {
        spend(term.size);
        return evaluate(term, m_variables, &m_extension);
    }

    std::int64_t integer(const Term& term)
    {
        const Value result = value(term);
        if (const auto* whole = std::get_if<std::int64_t>(&result))
            return *whole;
        throw InputError("a place or a count is an integer, not " + inQuotes(toString(result)));
    }

    const FormulaInput& inputOf(const Term& element)
    {
        auto found = m_inputs.find(element.slot);
        if (found == m_inputs.end())
            found = m_inputs.emplace(element.slot, m_source(element.slot)).first;
        return found->second;
    }

    const char* addressOf(const Term& element)
    {
        const FormulaInput& input = inputOf(element);
        const auto size = static_cast<std::int64_t>(sizeOf(input.scalar));
        const std::int64_t place = integer(*element.operands[0]);
        if (place < 0 || place >= std::ssize(input.bytes) / size)
            throw InputError(formatText("{}[{}] lies outside the buffer", toString(element.constant), place));
        return input.bytes.data() + place * size;
    }

    Value read(const Term& element)
    {
        const Scalar scalar = inputOf(element).scalar;
        const double number = loadScalar(scalar, addressOf(element));
        return isFloating(scalar) || std::abs(number) >= 0x1p63 ? Value(number)
                                                                : Value(static_cast<std::int64_t>(number));
    }

    /// A long double keeps the sum of a billion doubles as exact as one of them.
    Value sum(const Term& term)
    {
        const std::int64_t count = integer(*term.operands[0]);
        std::vector<const Term*> factors;
        if (count > 1 && listFactors(*term.operands[1], term.slot, factors))
            return sumOfProducts(factors, term.slot, count);
        long double total = 0;
        // A hopeless sum is refused before it starts.
        spend(term.operands[1]->size, static_cast<std::uint64_t>(std::max<std::int64_t>(count, 0)));
        for (std::int64_t place = 0; place < count; ++place) {
            m_variables[term.slot] = place;
            total += numberOf(evaluate(*term.operands[1], m_variables, &m_extension));
        }
        return static_cast<double>(total);
    }

    /// The usual sum, which needs its places worked out only at the ends.
    double sumOfProducts(const std::vector<const Term*>& factors, std::size_t slot, std::int64_t count)
    {
        double scale = 1;
        std::vector<Walk> walks;
        for (const Term* factor : factors) {
            if (!uses(*factor, slot)) {
                scale *= numberOf(value(*factor));
                continue;
            }
            m_variables[slot] = count - 1;
            const char* last = addressOf(*factor);
            m_variables[slot] = std::int64_t{0};
            const char* first = addressOf(*factor);
            walks.push_back({inputOf(*factor).scalar, first, (last - first) / (count - 1)});
        }
        spend(factors.size(), static_cast<std::uint64_t>(count));
        long double total = 0;
        constexpr std::int64_t runLength = 256;
        for (std::int64_t first = 0; first < count; first += runLength) {
            double run = 0;
            for (std::int64_t place = first; place < std::min(first + runLength, count); ++place) {
                double product = scale;
                for (const Walk& walk : walks)
                    product *= walk.at(place);
                run += product;
            }
            total += run;
        }
        return static_cast<double>(total);
    }

    const Expression& m_formula;
    FormulaInputs m_source;
    std::map<std::size_t, FormulaInput> m_inputs;
    Variables m_variables = Variables(slots::firstIndex + slots::maxIndices);
    TermExtension m_extension = [this](const Term& term) { return term.kind == Kind::Sum ? sum(term) : read(term); };
    std::uint64_t m_steps = 0;
};

} // namespace

Names formulaNames(Names names, const std::vector<std::string>& buffers)
{
    for (std::size_t number = 0; number < buffers.size(); ++number) {
        if (!buffers[number].empty())
            names[buffers[number]] = Expression::buffer(buffers[number], number);
    }
    names["i"] = Expression::variable(slots::firstIndex);
    return names;
}

std::vector<FormulaValue> sampleFormula(const Expression& formula, std::uint64_t count, const FormulaInputs& inputs)
{
    // Steps of the golden section spread evenly wherever they stop, and reach every place if they share no factor
    // with the count.
    const std::uint64_t others = std::max<std::uint64_t>(count, 2) - 1;
    auto stride = static_cast<std::uint64_t>(static_cast<double>(others) * 0.618033988749895);
    while (std::gcd(stride, others) != 1)
        ++stride;

    FormulaEvaluator evaluator(formula, inputs);
    std::vector<FormulaValue> values;
    if (count > 0)
        values.push_back({count - 1, evaluator.at(count - 1)});
    for (std::uint64_t index = 0; values.size() < count; index = (index + stride) % others) {
        if (evaluator.steps() > sampleSteps && values.size() >= leastSamples)
            break;
        values.push_back({index, evaluator.at(index)});
    }
    return values;
}

std::string formulaContent(const Expression& formula, std::uint64_t count, Scalar scalar)
{
    FormulaEvaluator evaluator(formula, [](std::size_t) { return FormulaInput(); });
    std::string bytes(count * sizeOf(scalar), '\0');
    for (std::uint64_t index = 0; index < count; ++index)
        storeScalar(scalar, evaluator.at(index), &bytes[index * sizeOf(scalar)]);
    return bytes;
}

} // namespace ndtune
