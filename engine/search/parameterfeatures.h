#pragma once

#include "engine/search/gaussianprocess.h"
#include "engine/search/groupcosts.h"

#include <cmath>

namespace ndtune {

/// Turns a space's points into the model's. The model predicts speed: the best time so far over the point's time.
/// Parameters are described by their values alone, never by their names.
class ParameterFeatures {
public:
    explicit ParameterFeatures(const RunInfo& info);

    /// Before any learning.
    const Covariance& covariance() const { return m_covariance; }
    bool hasLocalSize() const { return m_localAxes[0] || m_localAxes[1] || m_localAxes[2]; }
    /// A launch of that size took that long.
    void notice(const Size3& lws, double ms);

    /// The speed that is expected before any launch, from 1 down.
    double expectedSpeed(std::size_t point) const;
    ModelPoint describe(std::size_t point) const;

private:
    /// One coordinate, as a table over the values of one axis.
    struct Coordinate {
        std::size_t axis = 0;
        std::vector<float> values;
    };

    void addAxis(std::size_t axis);
    Size3 localSize(std::span<const Space::Index> indices) const;
    /// The logarithm of each cost's slow-down, for a kernel that feels it in full.
    GroupCosts::Amounts losses(const Size3& lws) const;

    const Space& m_space;
    GroupCosts m_costs;
    double m_dispatchScale = 1; ///< the most that the device takes to start a group, over the usual
    double m_fastestMs = HUGE_VAL;
    std::array<std::optional<std::size_t>, 3> m_localAxes;
    std::vector<Coordinate> m_coordinates;
    std::vector<Coordinate> m_doublings; ///< of each axis of sizes, above its least
    std::vector<Coordinate> m_roundness; ///< the speed that is expected of each value of an axis of sizes
    Covariance m_covariance;
};

} // namespace ndtune
