#include "engine/expression/expression.h"
#include "tests/fuzz/target.h"

#include <limits>

NDTUNE_FUZZ_TARGET(bytes)
{
    const Names names = {{"width", Expression::constant(std::int64_t{1920})},
                         {"least", Expression::constant(std::numeric_limits<std::int64_t>::min())},
                         {"kind", Expression::constant("half")},
                         {"x", Expression::variable(0)}};
    const Variables variables = {std::int64_t{-1}};
    if (bytes.find('{') != std::string::npos) {
        TextTemplate::parse(bytes, names, {}).expand(variables);
        return;
    }
    const Expression expression = Expression::parse(bytes, names, {});
    expression.conjuncts();
    expression.value(variables);
    expression.integer(variables);
}
