#include "engine/explain/projection.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <set>

namespace ndtune::test {

RC_GTEST_PROP(Projection, CountsALinearIndexAsListingItsBytesDoes, ())
{
    const auto upTo = [](std::int64_t most) {
        return *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(-most, most));
    };
    const std::array steps{upTo(40), upTo(600), upTo(9000)};
    const std::vector origins{upTo(64), upTo(64)};
    const auto bytes = *rc::gen::element(1U, 4U, 12U);
    const Size3 lws{*rc::gen::element(1U, 3U, 8U, 50U), *rc::gen::element(1U, 2U, 7U), *rc::gen::element(1U, 2U)};

    // The launch is one group, and so may be longer along x than the sampled row.
    TraceProfile profile{.trace = {.gws = lws}, .sites = {{.bytes = bytes}}};
    for (const std::int64_t origin : origins) {
        AxisSample& sample = profile.axes.samples.emplace_back(AxisSample{0, origin});
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::int64_t id = 0; id <= 32; ++id)
                sample.distances[axis].push_back(id * steps[axis]);
        }
    }
    std::set<std::int64_t> touched;
    std::set<std::int64_t> sectors;
    for (std::uint64_t item = 0; item < volume(lws); ++item) {
        const Size3 id{item % lws[0], item / lws[0] % lws[1], item / lws[0] / lws[1]};
        std::int64_t offset = 0;
        for (std::size_t axis = 0; axis < 3; ++axis)
            offset += static_cast<std::int64_t>(id[axis]) * steps[axis];
        for (const std::int64_t origin : origins) {
            for (std::int64_t byte = origin + offset; byte < origin + offset + bytes; ++byte) {
                touched.insert(byte);
                sectors.insert(byte >> 5);
            }
        }
    }
    const RequestCounts counts = Projection(profile, {}).counts(lws).at(0);
    const double groups = counts.accesses / static_cast<double>(2 * volume(lws));
    RC_ASSERT(std::llround(counts.groupBytes / groups) == std::ssize(touched));
    RC_ASSERT(std::llround(counts.groupSectors / groups) == std::ssize(sectors));
    RC_ASSERT(std::llround(counts.requests / groups) == static_cast<long long>(2 * ((volume(lws) + 31) / 32)));
}

} // namespace ndtune::test
