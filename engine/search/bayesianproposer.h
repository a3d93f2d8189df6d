#pragma once

#include "engine/search/budgetedexecutor.h"

#include <memory>

namespace ndtune {

/// The model behind `auto`: it learns from the run and says which configurations are most worth a launch.
class BayesianProposer {
public:
    virtual ~BayesianProposer() = default;

    struct Proposal {
        std::vector<Configuration> configurations; ///< fewer than asked for once the space runs out
        double gain = 0;                           ///< the improvement that the first is expected to bring
        double speed = 0;                          ///< the best that is expected of any, where the leader has 1
    };
    virtual Proposal propose(std::size_t count) = 0;

    /// Corrects each estimate by what the model has learnt from the other trials.
    virtual void improve(std::vector<LogTimeEstimate>& estimates) = 0;
};

/// For a space of local sizes alone.
std::unique_ptr<BayesianProposer> localSizeProposer(BudgetedExecutor& device, const SearchRequest& request);
/// For a space with parameters, and perhaps local sizes too.
std::unique_ptr<BayesianProposer> parameterProposer(BudgetedExecutor& device);

} // namespace ndtune
