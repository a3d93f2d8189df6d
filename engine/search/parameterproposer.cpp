#include "engine/search/bayesianproposer.h"
#include "engine/search/parametermodel.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Nothing is known about parameters beforehand, so their search opens at random.
constexpr std::size_t randomOpenings = 6;

/// Proposes the configurations with the highest expected improvement under a ParameterModel.
class ParameterProposer : public BayesianProposer {
public:
    explicit ParameterProposer(BudgetedExecutor& device)
        : m_space(*device.info().space), m_random(device.info().seed + device.run().launches()),
          m_model(device, m_random)
    {
    }

    Proposal propose(std::size_t count) override
    {
        m_model.update();
        m_model.refillPool();
        Proposal proposal;
        while (proposal.configurations.size() < count) {
            const double toBeat = m_model.leadingSpeed();
            const auto [chosen, gain] = mostPromising(toBeat);
            if (gain < 0)
                break;
            m_model.take(chosen);
            proposal.gain = std::max(proposal.gain, gain);
            proposal.speed = std::max(proposal.speed, m_model.speed(chosen) / toBeat);
            proposal.configurations.push_back(m_space.configuration(m_model.pool()[chosen].point));
            if (proposal.configurations.size() < count)
                m_model.plan(chosen);
        }
        m_model.forgetPlans();
        return proposal;
    }

    void improve(std::vector<LogTimeEstimate>& estimates) override
    {
        m_model.update();
        for (LogTimeEstimate& time : estimates)
            m_model.improve(time);
    }

private:
    /// The member and its score, which is negative where none is left.
    std::pair<std::size_t, double> mostPromising(double toBeat)
    {
        const bool atRandom = m_model.observations() < randomOpenings;
        const auto& pool = m_model.pool();
        std::pair<std::size_t, double> best{0, -1};
        for (std::size_t member = 0; member < pool.size(); ++member) {
            if (pool[member].taken)
                continue;
            const double score = atRandom ? m_random.fraction() * pool[member].expectedSpeed * m_model.discount(member)
                                          : m_model.expectedImprovement(member, toBeat, best.second);
            if (score > best.second)
                best = {member, score};
        }
        return best;
    }

    const Space& m_space;
    Random m_random;
    ParameterModel m_model;
};

} // namespace

std::unique_ptr<BayesianProposer> parameterProposer(BudgetedExecutor& device)
{
    return std::make_unique<ParameterProposer>(device);
}

} // namespace ndtune
