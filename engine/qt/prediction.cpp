#include "engine/qt/prediction.h"

#include "engine/measure/statistics.h"
#include "engine/search/gaussianprocess.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ndtune {

namespace {

/// The cost of a fit grows with the cube of this.
constexpr std::size_t maxFittedTrials = 200;
/// The variance of a median's logarithm: about 3%.
constexpr double trialNoise = 1e-3;

/// A number's logarithm, so that doubling is one step everywhere. Words are only equal or not.
float coordinateOn(const Axis& axis, std::size_t index)
{
    const auto number = toNumber(axis.values[index]);
    return number ? static_cast<float>(std::asinh(2 * *number) / std::numbers::ln2) : static_cast<float>(index);
}

} // namespace

TimePredictor::TimePredictor(const RunIndex& index) : m_space(index.info().space)
{
    if (m_space->size() > maxPoints || index.size() > m_space->size())
        return;
    const std::size_t step = 1 + index.size() / maxFittedTrials;
    for (std::size_t trial = 0; trial < index.size(); trial += step) {
        if (const auto point = index.works(trial) ? m_space->find(index.trial(trial).configuration) : std::nullopt)
            m_measured.emplace_back(*point, index.workingMs(trial));
    }
}

std::vector<float> TimePredictor::predict() const
{
    if (m_measured.size() < leastTrials)
        return {};
    const std::vector<Axis>& axes = m_space->axes();
    const bool sized =
        std::ranges::any_of(axes, [](const Axis& axis) { return axis.localDimension() && varies(axis); });
    // The last dimension is the group's size, which often matters more than its shape.
    Covariance covariance{.smooth = {.usual = 0.3}, .own = {.usual = 0.003}};
    for (const Axis& axis : axes)
        covariance.dimensions.push_back({{.usual = 0.05}, !toNumber(axis.values.front())});
    covariance.dimensions.push_back({{.usual = 0.05}});

    std::vector<ModelPoint> points(m_space->size());
    std::vector<bool> isDrivers(points.size());
    for (std::size_t point = 0; point < points.size(); ++point) {
        float items = 0;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const float at = points[point].place.emplace_back(coordinateOn(axes[axis], m_space->indices(point)[axis]));
            items += axes[axis].localDimension() ? at : 0;
        }
        points[point].place.push_back(items);
        isDrivers[point] = sized && items == 0;
    }

    std::vector<std::size_t> observed;
    std::vector<ModelPoint> observedPoints;
    std::vector<double> logTimes;
    for (const auto& [point, ms] : m_measured) {
        if (isDrivers[point])
            continue;
        observed.push_back(point);
        observedPoints.push_back(points[point]);
        logTimes.push_back(std::log(ms));
    }
    const double level = mean(logTimes);
    std::vector<GaussianProcess::Observed> values;
    for (double& logTime : logTimes)
        values.push_back({logTime -= level});
    covariance.learn(observedPoints, logTimes, std::vector(logTimes.size(), trialNoise));

    GaussianProcess process(covariance);
    process.extend(points);
    for (const std::size_t point : observed)
        process.observe(point, trialNoise);
    process.setValues(values);
    std::vector<float> predicted;
    for (std::size_t point = 0; point < points.size(); ++point)
        predicted.push_back(isDrivers[point] ? 0 : static_cast<float>(std::exp(level + process.mean(point))));
    return predicted;
}

} // namespace ndtune
