#include "engine/search/bayesianproposer.h"
#include "engine/search/effort.h"
#include "engine/search/failurerisk.h"
#include "engine/search/localsizemodel.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {

namespace {

constexpr double deviationsToRetry = 2.5;

struct Choice {
    std::size_t member = 0;
    double gain = -1; ///< the expected improvement; negative where there is nothing to choose
};

/// Proposes the sizes with the highest expected improvement, averaged over a LocalSizeModel's predictions.
class LocalSizeProposer : public BayesianProposer {
public:
    LocalSizeProposer(BudgetedExecutor& device, const SearchRequest& request)
        : m_device(device), m_model(device, request), m_pool(m_model.pool())
    {
    }

    Proposal propose(std::size_t count) override
    {
        m_model.update();
        weighFailures();
        std::vector<bool> taken(m_pool.sizes.size());
        for (const auto member : m_model.members()) {
            if (member)
                taken[*member] = true;
        }
        const auto& predictions = m_model.predictions();
        std::vector<float> toBeat;
        double leading = 0;
        for (const auto& prediction : predictions)
            leading += prediction.probability * toBeat.emplace_back(m_model.leadingTime(prediction));
        // Within a batch each choice counts as observed, so that the next goes elsewhere.
        std::optional<GaussianProcess> planned;
        Choice retry = mostPromisingRetry(leading);
        Proposal proposal;
        while (proposal.configurations.size() < count) {
            const Choice fresh = mostPromising(planned ? *planned : m_model.residuals(), toBeat, taken);
            const auto [chosen, gain] = retry.gain > fresh.gain ? std::exchange(retry, {}) : fresh;
            if (gain < 0)
                break;
            const double speed = std::exp(leading - m_model.meanTime(chosen));
            // A large batch would reach down to sizes that a search of one at a time never pays for.
            if (speed < proposal.speed / 2 && taken.size() > m_model.members().size() + count)
                break;
            taken[chosen] = true;
            proposal.gain = std::max(proposal.gain, gain);
            proposal.speed = std::max(proposal.speed, speed);
            proposal.configurations.push_back(m_pool.configurations[chosen]);
            if (proposal.configurations.size() == count)
                break;
            if (!planned)
                planned = m_model.residuals();
            planned->observe(chosen, std::pow(m_device.estimates().deviation, 2));
            for (std::size_t index = 0; index < toBeat.size(); ++index)
                toBeat[index] = std::min(toBeat[index], predictions[index].logTimes[chosen]);
        }
        // Once the pool of a large space is used up, the rest follow in order.
        const Space& space = *m_device.info().space;
        for (; proposal.configurations.empty() && m_nextInOrder < space.size(); ++m_nextInOrder) {
            if (Configuration size = space.configuration(m_nextInOrder);
                m_device.find(size) == nullptr && !isTooLarge(size.lws))
                proposal.configurations.push_back(std::move(size));
        }
        return proposal;
    }

    void improve(std::vector<LogTimeEstimate>& estimates) override
    {
        // A CPU's outliers mislead a model that takes noise to be normal, and its times are rugged besides.
        if (isCpu(m_device.info().device))
            return;
        m_model.update();
        for (LogTimeEstimate& time : estimates)
            m_model.improve(time);
    }

private:
    /// A size whose only launch was so much slower than the other trials suggest that it may have been an outlier. Of
    /// several, it is the one that then promises most over `leading`, and that promise is its gain.
    Choice mostPromisingRetry(double leading) const
    {
        Choice best;
        const Estimates& estimates = m_device.estimates();
        for (const LogTimeEstimate& time : estimates.working) {
            const auto expected = m_model.withoutOwnSamples(time);
            if (!expected || m_device.trial(time.trial).samples.size() > 1 || m_device.traits().exact)
                continue;
            const double excess = time.value - expected->value;
            const double gain = expectedExcess(leading - expected->value, std::sqrt(expected->variance));
            if (excess > deviationsToRetry * std::sqrt(std::pow(estimates.deviation, 2) + expected->variance) &&
                excess < largestDisturbance && gain > best.gain)
                best = {*m_model.members()[time.trial], gain};
        }
        return best;
    }

    /// Drivers understate a kernel's limit, so larger groups are tried, until one of them is refused.
    bool isTooLarge(const Size3& lws) const { return volume(lws) >= m_smallestRefused; }

    Choice mostPromising(const GaussianProcess& process, const std::vector<float>& toBeat,
                         const std::vector<bool>& taken) const
    {
        std::vector<float> gains(taken.size());
        for (std::size_t index = 0; index < toBeat.size(); ++index) {
            const auto& [probability, logTimes] = m_model.predictions()[index];
            process.addExpectedImprovement(logTimes, toBeat[index], static_cast<float>(probability), gains);
        }
        // Where time is short, a slow size uses up more of it.
        const bool timed = (m_device.info().budget.maxSeconds && !m_device.isRecorded()) ||
                           limitToAclDuration(m_device) || m_device.isRemote();
        Choice best;
        for (std::size_t member = 0; member < gains.size(); ++member) {
            if (taken[member] || gains[member] <= best.gain || isTooLarge(m_pool.sizes[member]))
                continue;
            double gain = gains[member] * m_failures.discount(member);
            if (timed) {
                const double ms = m_model.meanOver([member](const auto& it) { return std::exp(it.logTimes[member]); });
                gain /= 1 + std::max(ms - m_device.fastestMs(), 0.0) / m_device.freshMs();
            }
            if (gain > best.gain)
                best = {member, gain};
        }
        return best;
    }

    void weighFailures()
    {
        const auto& members = m_model.members();
        for (; m_device.failures() > 0 && m_weighedTrials < members.size(); ++m_weighedTrials) {
            const Trial& trial = m_device.trial(m_weighedTrials);
            if (const auto member = members[m_weighedTrials])
                m_failures.add(m_model.residuals().likeness(*member), trial.status == Status::Ok);
            const std::uint64_t items = volume(trial.configuration.lws);
            const auto worksAsLarge = [items](const Trial& other) {
                return other.status == Status::Ok && volume(other.configuration.lws) >= items;
            };
            const std::uint64_t limit = m_device.info().rules.kernelGroupLimit;
            const bool isRefused = trial.status == Status::LaunchError && limit > 0 && items > limit;
            // Where the driver's own choice crashed too, the kernel's private memory is the likely cause.
            const bool overflows = trial.status == Status::Crashed && m_device.trial(0).status == Status::Crashed;
            if ((isRefused || overflows) && std::ranges::none_of(m_device.run().trials(), worksAsLarge))
                m_smallestRefused = std::min(m_smallestRefused, items);
        }
    }

    BudgetedExecutor& m_device;
    LocalSizeModel m_model;
    const LocalSizePool& m_pool;
    FailureRisk m_failures;
    std::uint64_t m_smallestRefused = UINT64_MAX;
    std::size_t m_weighedTrials = 0;
    std::size_t m_nextInOrder = 0;
};

} // namespace

std::unique_ptr<BayesianProposer> localSizeProposer(BudgetedExecutor& device, const SearchRequest& request)
{
    return std::make_unique<LocalSizeProposer>(device, request);
}

} // namespace ndtune
