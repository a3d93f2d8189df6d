#pragma once

#include <span>
#include <vector>

namespace ndtune {

// Timing noise is relative, so statistics work on the logarithms of times: 0.02 is about 2%.

/// 0 for no values.
double mean(std::span<const double> values);
double median(std::vector<double> values);
/// Of an even number of values, the lower of the middle two. There must be at least one.
double lowerMedian(std::vector<double> values);

/// How far repeated launches of one configuration scatter.
struct Noise {
    double deviation = 0;   ///< the standard deviation, outliers aside
    double degrees = 0;     ///< of freedom; 0 where nothing was repeated
    double outlierRate = 0; ///< the share of launches that something held up
};

/// An outlier is a launch that something held up. It rarely takes more than three times as long.
inline constexpr double largestDisturbance = 1.2;

/// How far above its group's lower median a sample is an outlier.
double outlierDistance(std::span<const std::vector<double>> groups);

/// One estimate from the samples of many configurations, each about its own level.
Noise pooledNoise(std::span<const std::vector<double>> groups);
/// With another outlierDistance.
Noise pooledNoise(std::span<const std::vector<double>> groups, double distance);

/// The level of one configuration's samples: the median of many, and a steadier mean of a few. Where those
/// disagree it believes the faster, since disturbances only ever add time.
double typicalValue(std::vector<double> values, double deviation);

/// The standard normal distribution's density at the value, and its share below the value.
double normalDensity(double value);
double normalShare(double value);

/// The mean of max(0, X) for a normal X.
double expectedExcess(double mean, double deviation);

} // namespace ndtune
