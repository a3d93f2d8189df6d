#pragma once

#include "engine/search/budgetedexecutor.h"
#include "engine/search/failurerisk.h"
#include "engine/search/parameterpool.h"

#include <unordered_map>
#include <unordered_set>

namespace ndtune {

/// A Gaussian process that predicts the speed of each configuration in a pool, where the best trial has about 1. The
/// pool of a large space changes as the search goes on, so that the model's time does not grow with the space.
class ParameterModel {
public:
    ParameterModel(BudgetedExecutor& device, Random& random);

    struct Member {
        std::size_t point = 0;
        float expectedSpeed = 1; ///< before any launch
        bool taken = false;
    };

    /// Takes in the launches since the last call. It may change the pool.
    void update();
    /// Chooses a new pool where every member is taken but the space has more.
    void refillPool();

    const std::vector<Member>& pool() const { return m_pool; }
    std::size_t observations() const { return m_process.observed().size(); }
    double speed(std::size_t member) const { return m_pool[member].expectedSpeed + m_process.mean(member); }
    /// The highest speed among the observations that did not fail.
    double leadingSpeed() const;
    /// What failures nearby leave of a member's worth, from 1 down.
    double discount(std::size_t member) const { return m_failures.discount(member); }
    /// The improvement expected of a member, or 0 where it is plainly below `atLeast`.
    double expectedImprovement(std::size_t member, double toBeat, double atLeast) const;
    /// Replaces a trial's estimate by the model's, where that is the better one.
    void improve(LogTimeEstimate& time) const;

    void take(std::size_t member) { m_pool[member].taken = true; }
    /// Counts a member as observed until `forgetPlans`, so that the next choice of a batch goes elsewhere.
    void plan(std::size_t member);
    void forgetPlans();

private:
    void rebuild();
    void extend(std::vector<std::size_t> arrivals);
    void learn(const std::vector<LogTimeEstimate>& working);
    std::vector<std::size_t> choosePool();
    void addToPool(const std::vector<std::size_t>& points);
    void observe(const LogTimeEstimate& time, double variance);
    void observeFailures();
    void weighFailures();
    double speedOf(double logMs) const;
    std::size_t memberOf(std::size_t trial) const { return m_members.at(*m_points[trial]); }

    BudgetedExecutor& m_device;
    Random& m_random;
    const Space& m_space;
    ParameterFeatures m_features;
    Covariance m_covariance;
    GaussianProcess m_process;
    std::optional<GaussianProcess> m_withoutPlans;
    FailureRisk m_failures;
    std::vector<Member> m_pool;
    std::unordered_map<std::size_t, std::size_t> m_members; ///< a point's place in the pool
    std::vector<std::optional<std::size_t>> m_points;       ///< each trial's; none outside the space
    std::unordered_set<std::size_t> m_tried;
    std::vector<std::size_t> m_samplesSeen;    ///< for each trial
    std::vector<std::size_t> m_observedTrials; ///< for each observation
    std::size_t m_checkedTrials = 0;           ///< how far observeFailures has come
    std::size_t m_weighedTrials = 0;           ///< and weighFailures
    std::size_t m_nextRebuild = 0;
    std::optional<std::size_t> m_expandedLeader;
    double m_referenceLogMs = 0;
};

} // namespace ndtune
