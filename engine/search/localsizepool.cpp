#include "engine/search/localsizepool.h"

#include "engine/measure/statistics.h"
#include "engine/search/groupcosts.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

namespace ndtune {

namespace {

/// Choosing a launch takes time in proportion to the pool. This many sizes leave no gap that matters.
constexpr std::size_t maxPoolSize = 1200;

// What a well-fitted hypothesis leaves unexplained on a GPU: 4% that neighbours share, and 1.5% that is each size's
// own. The errors of a CPU are three times as large. Learning starts from these.
constexpr double smoothError = 0.04;
constexpr double ownError = 0.015;
constexpr double cpuErrorFactor = 3;
// The distances, in doublings, over which the shared error changes.
constexpr double sideLength = 3;
constexpr double volumeLength = 2;

/// All of a small space. Of a large one it prefers sizes that fill their warps and whose sides are round numbers.
std::vector<Configuration> likeliestSizes(const Run& run, const GroupCosts& costs, Random& random)
{
    const Space& space = *run.info.space;
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t point = 0; point < space.size(); ++point) {
        double score = 1;
        if (const Size3 lws = space.size() > maxPoolSize ? space.configuration(point).lws : driverChoice;
            lws != driverChoice)
            score = costs.laneUse(lws) *
                    (1 + static_cast<double>(std::ranges::count_if(lws, std::has_single_bit<std::uint64_t>)));
        ranked.emplace_back(-score * (1 + random.fraction()), point);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), maxPoolSize));
    std::vector<Configuration> sizes;
    for (const auto& [score, point] : ranked) {
        if (Configuration size = space.configuration(point); !run.find(size))
            sizes.push_back(std::move(size));
    }
    return sizes;
}

/// A size without a prediction gets the median. Empty where most have none.
std::vector<float> predictedTimes(const SearchRequest& request, const std::vector<Size3>& sizes,
                                  const GroupCosts& costs)
{
    std::vector<float> times;
    std::vector<double> known;
    for (const Size3& lws : sizes) {
        const double time = request.model({.lws = volume(lws) == 0 ? costs.usualSize() : lws}).value_or(0);
        times.push_back(std::isnormal(static_cast<float>(time)) && time > 0 ? static_cast<float>(time) : 0);
        if (times.back() > 0)
            known.push_back(time);
    }
    if (2 * known.size() < times.size())
        return {};
    std::ranges::replace(times, 0.0F, static_cast<float>(median(known)));
    return times;
}

ModelPoint pointFor(const Size3& lws, int wbsm, const GroupCosts& costs)
{
    const auto doublings = [](std::uint64_t size) { return std::log2(static_cast<float>(size)); };
    ModelPoint point{.place = {doublings(lws[0]), doublings(lws[1]), doublings(lws[2]), doublings(volume(lws)),
                               static_cast<float>(costs.laneUse(lws)), static_cast<float>(wbsm)},
                     .trends = {static_cast<float>(smoothError)}};
    return point;
}

} // namespace

LocalSizePool::LocalSizePool(const Run& run, const SearchRequest& request, Random& random)
{
    const GroupCosts costs(run.info);
    for (const Trial& trial : run.trials())
        configurations.push_back(trial.configuration);
    std::ranges::move(likeliestSizes(run, costs, random), std::back_inserter(configurations));
    for (const Configuration& each : configurations) {
        sizes.push_back(each.lws);
        points.push_back(pointFor(volume(each.lws) == 0 ? costs.usualSize() : each.lws, each.wbsm, costs));
    }
    if (request.model)
        modelTimes = predictedTimes(request, sizes, costs);
    for (const double length : {sideLength, sideLength, sideLength, volumeLength, 1.0, sideLength})
        covariance.dimensions.push_back({{1 / (length * length)}});
    const double scale = isCpu(run.info.device) ? cpuErrorFactor : 1;
    covariance.smooth = {std::pow(scale * smoothError, 2)};
    covariance.own = {std::pow(scale * ownError, 2)};
}

} // namespace ndtune
