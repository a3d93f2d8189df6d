#pragma once

#include "engine/search/budgetedexecutor.h"
#include "engine/search/features.h"
#include "engine/search/random.h"

#include <unordered_map>
#include <unordered_set>

namespace ndtune {

/// The model behind `auto`: it learns from the run and says which configurations are most worth a launch. Of a large
/// space it weighs a changing pool, so that its time does not grow with the space.
class BayesianProposer {
public:
    explicit BayesianProposer(BudgetedExecutor& device);

    struct Proposal {
        std::vector<Configuration> configurations; ///< fewer than asked for once the space runs out
        double gain = 0;                           ///< the improvement that the first is expected to bring
        double speed = 0;                          ///< the best that is expected of any, where the leader has 1
    };
    Proposal propose(std::size_t count);
    /// Ends the batch before a configuration that is expected to have less than this share of its best speed.
    Proposal propose(std::size_t count, double leastShare);

    /// For every working trial, with what its neighbours say of it.
    std::vector<LogTimeEstimate> ranking();

private:
    struct Member {
        std::size_t point = 0;
        float expectedSpeed = 1;
        bool taken = false;
        // How much like the trials that worked it is, and like those that failed.
        float nearWorking = 0;
        float nearFailed = 0;
    };

    void update();
    void rebuild();
    void learn(const std::vector<LogTimeEstimate>& working);
    std::vector<std::size_t> choosePool();
    void addToPool(const std::vector<std::size_t>& points);
    void observe(const LogTimeEstimate& time, double variance);
    void observeFailures();
    void weighFailures();
    double speedOf(double logMs) const;
    double leadingSpeed() const;
    double expectedImprovement(std::size_t member, double toBeat, double atLeast) const;

    BudgetedExecutor& m_device;
    const Space& m_space;
    Features m_features;
    Covariance m_covariance;
    GaussianProcess m_process;
    Random m_random;
    bool m_hasParameters;
    double m_steepness; ///< the power of the speed that is modelled: a higher one attends more to the leaders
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
