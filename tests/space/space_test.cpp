#include "engine/base/error.h"
#include "engine/space/space.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace ndtune::test {

RC_GTEST_PROP(Space, AProductListsAndFindsTheSamePointsAsItsExpansion, ())
{
    const std::vector<Axis> axes{{"lws_x", {1, 2, 4}}, {"A", {0, 1, 2, 3}}};
    const std::vector<std::vector<Space::Index>> sizes{{2, 0}, {}, {0, 1, 2}};
    const std::vector<Space::Index> parameters{3, 0, 2};
    const auto sizesOfRow = *rc::gen::container<std::vector<std::uint32_t>>(3, rc::gen::element(0U, 1U, 2U));
    std::vector<Space::Index> expanded;
    for (std::size_t row = 0; row < parameters.size(); ++row) {
        for (const Space::Index size : sizes[sizesOfRow[row]])
            expanded.insert(expanded.end(), {size, parameters[row]});
    }
    std::vector<IndexTable> tables;
    for (const auto& list : sizes)
        tables.emplace_back(list, list.size());
    const Space product(axes, tables, IndexTable(parameters, parameters.size()), sizesOfRow);
    const Space plain(axes, expanded);
    RC_ASSERT(product.size() == plain.size());
    for (std::size_t point = 0; point < plain.size(); ++point)
        RC_ASSERT(product.indices(point) == plain.indices(point));
    for (Space::Index size = 0; size < 3; ++size) {
        for (Space::Index value = 0; value < 4; ++value)
            RC_ASSERT((product.find(std::vector{size, value}) == plain.find(std::vector{size, value})));
    }
}

TEST(Space, OrderingItsRowsEndsAtAStopRequest)
{
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(IndexTable({2, 1, 0}, 3, stop.get_token()), Stopped);
}

} // namespace ndtune::test
