#include "engine/data/elementtype.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ndtune {

TEST(ElementType, EveryFiniteHalfSurvivesARoundTrip)
{
    for (unsigned bits = 0; bits < 65536; ++bits) {
        const std::string bytes{static_cast<char>(bits), static_cast<char>(bits >> 8)};
        std::string again(2, '\0');
        const double value = loadScalar(Scalar::Half, bytes.data());
        storeScalar(Scalar::Half, value, again.data());
        ASSERT_TRUE(std::isnan(value) || again == bytes) << bits;
    }
    EXPECT_EQ(loadScalar(Scalar::Half, "\x00\x3e"), 1.5);
}

} // namespace ndtune
