#include "engine/measure/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace ndtune {

double lowerMedian(std::vector<double> values)
{
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

double outlierDistance(std::span<const std::vector<double>> groups)
{
    std::vector<double> steps;
    for (const auto& group : groups) {
        for (std::size_t index = 1; index < group.size(); ++index)
            steps.push_back(std::abs(group[index] - group[index - 1]));
    }
    // The median step between normal samples is 0.95 deviations. The median of a few steps can be small by chance, so
    // it is widened as if there were four more. A coarse timer makes most steps 0, so nothing within 10% is an outlier.
    constexpr double stepsToOutlier = 3.5;
    constexpr double nearestOutlier = 0.1;
    const double widening = 1 + 4 / static_cast<double>(steps.size() + 1);
    return std::max(stepsToOutlier * widening * (steps.empty() ? 0 : lowerMedian(steps)), nearestOutlier);
}

double mean(std::span<const double> values)
{
    return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values.empty() ? 0 : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Noise pooledNoise(std::span<const std::vector<double>> groups)
{
    return pooledNoise(groups, outlierDistance(groups));
}

Noise pooledNoise(std::span<const std::vector<double>> groups, double distance)
{
    double squares = 0;
    double degrees = 0;
    double outliers = 0;
    double samples = 0;
    for (auto group : groups) {
        if (group.size() < 2)
            continue;
        samples += static_cast<double>(group.size());
        const double limit = lowerMedian(group) + distance;
        outliers += static_cast<double>(std::erase_if(group, [limit](double value) { return value > limit; }));
        const double level = mean(group);
        for (const double value : group)
            squares += (value - level) * (value - level);
        degrees += static_cast<double>(group.size() - 1);
    }
    return {degrees > 0 ? std::sqrt(squares / degrees) : 0, degrees, samples > 0 ? outliers / samples : 0};
}

double typicalValue(std::vector<double> values, double deviation)
{
    // A mean wastes less of a few samples, but a share of slow launches would pull it away from the median of many.
    constexpr std::size_t enoughForMedian = 6;
    if (values.empty() || values.size() >= enoughForMedian)
        return median(std::move(values));
    const double limit = lowerMedian(values) + 2 * deviation;
    for (double& value : values)
        value = std::min(value, limit);
    return mean(values);
}

double normalDensity(double value)
{
    return std::exp(-value * value / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

double normalShare(double value)
{
    return std::erfc(-value / std::numbers::sqrt2) / 2;
}

double expectedExcess(double mean, double deviation)
{
    if (deviation <= 0)
        return std::max(mean, 0.0);
    return std::max(0.0, mean * normalShare(mean / deviation) + deviation * normalDensity(mean / deviation));
}

} // namespace ndtune
