#pragma once

#include "engine/search/gaussianprocess.h"
#include "engine/search/groupcosts.h"
#include "engine/search/random.h"

#include <map>

namespace ndtune {

/// Guesses at what kind of kernel is being tuned: along which axes its buffers are contiguous, and how much each of the
/// GroupCosts matters to it. Each guess predicts the time of every local size. The measurements adjust the guesses, and
/// say which of them to believe.
class KernelHypotheses {
public:
    /// `modelTimes` is empty, or holds a prediction for each size in any unit. Size number `anchor` took `anchorMs`.
    KernelHypotheses(const RunInfo& info, std::vector<Size3> sizes, std::vector<float> modelTimes, std::size_t anchor,
                     double anchorMs, Random& random);

    /// Fits every guess to the logarithms of times that `residuals` has observed, one for each of its observations.
    void fit(const GaussianProcess& residuals, std::span<const float> logTimes);

    struct Prediction {
        double probability = 0;
        std::vector<float> logTimes; ///< for every size
    };
    /// Those of the likeliest guesses, the likeliest first. Their probabilities add up to 1.
    std::vector<Prediction> predictions(std::size_t count);

    /// The GroupCosts, the caller's model, and the time of an empty launch.
    static constexpr std::size_t terms = GroupCosts::count + 2;
    using LogWeights = std::array<float, terms>;

private:
    struct Hypothesis {
        LaneOrder order = xFirst;
        LogWeights guessed{};
        LogWeights fitted{};
        double misfit = 0; ///< minus the logarithm of its probability, but for a constant
    };

    Hypothesis draw(std::size_t index, Random& random) const;
    /// For each term, its amount at every size.
    const std::vector<float>& amounts(const LaneOrder& order);

    GroupCosts m_costs;
    std::vector<Size3> m_sizes;
    std::vector<float> m_modelTimes;
    std::vector<std::size_t> m_axes; ///< those on which the sizes differ
    std::map<LaneOrder, std::vector<float>> m_amounts;
    std::vector<Hypothesis> m_hypotheses;
};

} // namespace ndtune
