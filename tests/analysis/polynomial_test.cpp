#include "engine/analysis/polynomial.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace ndtune::test {
namespace {

Polynomial anyPolynomial()
{
    Polynomial sum;
    for (int term = *rc::gen::inRange(0, 5); term > 0; --term) {
        const auto factors = *rc::gen::container<Polynomial::Factors>(*rc::gen::inRange<std::size_t>(0, 3),
                                                                      rc::gen::inRange<std::size_t>(0, 3));
        sum += Polynomial(factors, *rc::gen::inRange(-9, 10));
    }
    return sum;
}

TEST(Polynomial, ArithmeticAgreesWithThatOfItsValues)
{
    EXPECT_TRUE(rc::check([] {
        const Polynomial a = anyPolynomial();
        const Polynomial b = anyPolynomial();
        const auto values = *rc::gen::container<std::vector<int>>(3, rc::gen::inRange(-20, 20));
        const auto valueOf = [&](const Polynomial& each) {
            return each.substituted([&](std::size_t symbol) { return values[symbol]; }).asConstant().value();
        };
        RC_ASSERT(valueOf(a * b - a) == valueOf(a) * valueOf(b) - valueOf(a));
        RC_ASSERT((a.factorOf(1) * Polynomial::symbol(1) + a.without(1) == a));
        RC_ASSERT(((a * Polynomial({0, 2}, -3)).dividedBy(Polynomial({0, 2}, -3)) == a));
    }));
}

} // namespace
} // namespace ndtune::test
