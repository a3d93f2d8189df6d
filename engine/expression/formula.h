#pragma once

#include "engine/data/elementtype.h"
#include "engine/expression/expression.h"

#include <functional>
#include <string_view>
#include <vector>

// A formula gives a buffer's scalar i on the host. It is an expression that may also read other buffers, as x[2 * i],
// and add up, as sum(k, n, x[k]). Reals are doubles. Faults throw InputError.

namespace ndtune {

/// The names with `i` and these buffers, whose numbers are their places in the list. An empty name is passed over.
Names formulaNames(Names names, const std::vector<std::string>& buffers);

struct FormulaInput {
    Scalar scalar = Scalar::Float;
    std::string_view bytes;
};

/// A buffer's content by its number. It is asked once for each, and the bytes must stay valid.
using FormulaInputs = std::function<FormulaInput(std::size_t)>;

struct FormulaValue {
    std::uint64_t index = 0;
    double value = 0;
};

/// The formula at all of `count` places, or where that would take more than a fraction of a second, at the first, the
/// last and an even scatter of the others. The choice never depends on the clock.
std::vector<FormulaValue> sampleFormula(const Expression& formula, std::uint64_t count, const FormulaInputs& inputs);

/// The formula at all of `count` places, as scalars of a type. It reads no buffer.
std::string formulaContent(const Expression& formula, std::uint64_t count, Scalar scalar);

} // namespace ndtune
