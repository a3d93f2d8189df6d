#pragma once

#include <cstddef>
#include <vector>

namespace ndtune {

/// The chance that Student's t exceeds the value.
double studentTail(double value, double degrees);
/// The value that Student's t exceeds with that chance.
double studentLimit(double tail, double degrees);

/// The chance that Fisher's F exceeds the value.
double fisherTail(double value, double upperDegrees, double lowerDegrees);

/// Element k is the chance that Wilcoxon's signed-rank sum of `count` differences about zero is at most k.
std::vector<double> signedRankDistribution(std::size_t count);

} // namespace ndtune
