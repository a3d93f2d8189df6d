#pragma once

#include "engine/qt/runindex.h"

#include <memory>
#include <utility>
#include <vector>

namespace ndtune {

/// Predicts the times of a run's untried candidates from those that were measured, with the search's Gaussian process
/// over the logarithms of the axes' values. It holds copies, so `predict` may run on another thread.
class TimePredictor {
public:
    static constexpr std::size_t leastTrials = 8;
    static constexpr std::size_t maxPoints = 20'000;

    explicit TimePredictor(const RunIndex& index);

    /// Milliseconds for each point of the space, and 0 for the driver's choice. Empty with fewer than `leastTrials`
    /// times, more than `maxPoints` candidates, or none that is untried.
    std::vector<float> predict() const;

private:
    std::shared_ptr<const Space> m_space;
    std::vector<std::pair<std::size_t, double>> m_measured; ///< a point and its time
};

} // namespace ndtune
