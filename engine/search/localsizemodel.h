#pragma once

#include "engine/search/budgetedexecutor.h"
#include "engine/search/kernelhypotheses.h"
#include "engine/search/localsizepool.h"

namespace ndtune {

/// Predicts the logarithm of the time of every local size in a pool. Each of the KernelHypotheses makes a prediction,
/// and a Gaussian process adds what that leaves unexplained.
class LocalSizeModel {
public:
    LocalSizeModel(BudgetedExecutor& device, const SearchRequest& request);

    /// Takes in the launches since the last call.
    void update();

    const LocalSizePool& pool() const { return m_pool; }
    /// Each trial's place in the pool, where it has one.
    const std::vector<std::optional<std::size_t>>& members() const { return m_members; }
    /// Those of the likeliest hypotheses, with the residuals added.
    const std::vector<KernelHypotheses::Prediction>& predictions() const { return m_predictions; }
    const GaussianProcess& residuals() const { return m_residuals; }

    /// The mean of `valueOf(prediction)`, by the predictions' probabilities.
    template <typename Value>
    double meanOver(Value&& valueOf) const
    {
        double sum = 0;
        for (const auto& prediction : m_predictions)
            sum += prediction.probability * valueOf(prediction);
        return sum;
    }
    double meanTime(std::size_t member) const;
    /// The time of the fastest trial, if that prediction is right.
    float leadingTime(const KernelHypotheses::Prediction& prediction) const;
    /// Corrects a trial's estimate by what the other trials say of it.
    void improve(LogTimeEstimate& time) const;
    /// What the other trials alone say of a trial. Nothing where the model does not hold it.
    std::optional<LogTimeEstimate> withoutOwnSamples(const LogTimeEstimate& time) const;

private:
    bool holds(std::size_t trial) const;
    double noiseOf(const LogTimeEstimate& time) const;
    void predict();
    void learn();

    BudgetedExecutor& m_device;
    Random m_random;
    LocalSizePool m_pool;
    Covariance m_covariance;
    KernelHypotheses m_hypotheses;
    GaussianProcess m_residuals;
    std::vector<std::optional<std::size_t>> m_members;
    std::vector<std::size_t> m_observedTrials; ///< for each observation
    std::vector<float> m_logTimes;             ///< for each observation
    std::vector<KernelHypotheses::Prediction> m_predictions;
    std::vector<float> m_likeliest; ///< the first prediction, without the residuals
    double m_leadingLogMs = 0;      ///< when the process was last built
    std::uint64_t m_events = 0;
    std::size_t m_nextLearning;
};

} // namespace ndtune
