#pragma once

#include "engine/search/gaussianprocess.h"
#include "engine/search/groupphysics.h"

namespace ndtune {

/// Turns a space's points into the model's. The model predicts speed: the best time so far over the point's time.
/// Parameters are described by their values alone, never by their names.
class Features {
public:
    explicit Features(const RunInfo& info);

    /// Before any learning.
    const Covariance& covariance() const { return m_covariance; }
    bool hasLocalSize() const { return m_localAxes[0] || m_localAxes[1] || m_localAxes[2]; }
    GroupPhysics& physics() { return m_physics; }

    /// The speed that physics alone expects, from 1 down.
    double expectedSpeed(std::size_t point) const;
    ModelPoint describe(std::size_t point) const;

private:
    /// One coordinate, as a table over the values of one axis.
    struct Coordinate {
        std::size_t axis = 0;
        std::vector<float> values;
    };

    void addAxis(std::size_t axis);
    Size3 localSize(std::size_t point) const;

    const Space& m_space;
    GroupPhysics m_physics;
    bool m_hasParameters;
    std::array<std::optional<std::size_t>, 3> m_localAxes;
    std::vector<Coordinate> m_coordinates;
    std::vector<Coordinate> m_doublings; ///< of each axis of sizes, above its least
    std::vector<Coordinate> m_roundness; ///< the speed that is expected of each value of an axis of sizes
    Covariance m_covariance;
};

} // namespace ndtune
