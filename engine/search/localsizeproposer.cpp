#include "engine/search/bayesianproposer.h"
#include "engine/search/effort.h"
#include "engine/search/failurerisk.h"
#include "engine/search/kernelhypotheses.h"
#include "engine/search/localsizepool.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Beyond this many trials the slowest are left out of the model, which keeps a long search quick.
constexpr std::size_t maxModelledTrials = 96;
/// The hypotheses are only roughly right about slow sizes: to a fifth of the logarithm of the slow-down.
constexpr double errorPerSlowdown = 0.2;
/// The size that the driver chose is not known, so its time says little about any size.
constexpr double driversChoiceError = 0.4;
/// A size that only equals the driver's choice is still worth finding: its neighbours may beat it.
constexpr float driversChoiceHandicap = 0.02F;
/// The observations' noise depends on the best time, so the process is built anew when that has changed by 10%.
constexpr double leaderChangeForRebuild = 0.1;
/// The covariance is learnt again whenever the trials have grown by a third, and by this many.
constexpr std::size_t fewestBetweenLearning = 3;
/// Predicting is the costly part. It covers every hypothesis at first, and fewer as the evidence grows.
constexpr std::size_t openingPredictions = 96;
constexpr std::size_t fewestPredictions = 8;

/// Each hypothesis predicts every size's time, and a Gaussian process adds what it leaves unexplained. The next
/// size is the one with the highest expected improvement, averaged over the likeliest hypotheses.
class LocalSizeProposer : public BayesianProposer {
public:
    LocalSizeProposer(BudgetedExecutor& device, const SearchRequest& request)
        : m_device(device), m_random(device.info().seed + device.run().launches()),
          m_pool(device.run(), request, m_random), m_covariance(m_pool.covariance),
          m_hypotheses(device.info(), m_pool.sizes, m_pool.modelTimes,
                       *device.run().find(device.reference()->configuration), device.reference()->medianMs(), m_random),
          m_taken(m_pool.sizes.size())
    {
    }

    Proposal propose(std::size_t count) override
    {
        update();
        // Within a batch each choice counts as observed, so that the next goes elsewhere.
        std::optional<GaussianProcess> planned;
        std::vector<float> toBeat;
        for (const auto& prediction : m_predictions)
            toBeat.push_back(leadingTime(prediction));
        const double leading = meanOver([&](std::size_t index) { return toBeat[index]; });
        Proposal proposal;
        while (proposal.configurations.size() < count) {
            const auto [chosen, gain] = mostPromising(planned ? *planned : m_residuals, toBeat);
            if (gain < 0)
                break;
            const double speed = std::exp(leading - meanTime(chosen));
            // A large batch would reach down to sizes that a search of one at a time never pays for.
            if (speed < proposal.speed / 2 && m_taken.size() > m_members.size() + count)
                break;
            m_taken[chosen] = true;
            proposal.gain = std::max(proposal.gain, gain);
            proposal.speed = std::max(proposal.speed, speed);
            proposal.configurations.push_back(m_pool.configurations[chosen]);
            if (proposal.configurations.size() == count)
                break;
            if (!planned)
                planned = m_residuals;
            planned->observe(chosen, std::pow(m_device.estimates().deviation, 2));
            for (std::size_t index = 0; index < toBeat.size(); ++index)
                toBeat[index] = std::min(toBeat[index], m_predictions[index].logTimes[chosen]);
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
        update();
        for (LogTimeEstimate& time : estimates) {
            const auto member = m_members[time.trial];
            if (std::ranges::count(m_observedTrials, time.trial) == 0 ||
                m_pool.configurations[*member].lws == driverChoice)
                continue;
            // The model's own error at a slow size is part of its true time, and only measuring shows it.
            const double trust = time.variance / noiseOf(time);
            time.value = std::lerp(time.value, meanTime(*member), trust);
            time.variance = (1 - trust) * time.variance + trust * trust * m_residuals.variance(*member);
        }
    }

private:
    template <typename Value>
    double meanOver(Value&& valueOf) const
    {
        double sum = 0;
        for (std::size_t index = 0; index < m_predictions.size(); ++index)
            sum += m_predictions[index].probability * valueOf(index);
        return sum;
    }

    double meanTime(std::size_t member) const
    {
        return meanOver([&](std::size_t index) { return m_predictions[index].logTimes[member]; });
    }

    float leadingTime(const KernelHypotheses::Prediction& prediction) const
    {
        float fastest = HUGE_VALF;
        for (std::size_t index = 0; index < m_logTimes.size(); ++index) {
            const std::size_t member = m_residuals.observed()[index];
            const bool standsIn = m_pool.configurations[member].lws == driverChoice;
            fastest =
                std::min(fastest, standsIn ? m_logTimes[index] + driversChoiceHandicap : prediction.logTimes[member]);
        }
        return fastest;
    }

    /// Drivers understate a kernel's limit, so larger groups are tried, until one of them is refused.
    bool isTooLarge(const Size3& lws) const { return volume(lws) >= m_smallestRefused; }

    /// The member and its expected improvement, which is negative where none is left.
    std::pair<std::size_t, double> mostPromising(const GaussianProcess& process, const std::vector<float>& toBeat) const
    {
        std::vector<float> gains(m_taken.size());
        for (std::size_t index = 0; index < m_predictions.size(); ++index)
            process.addExpectedImprovement(m_predictions[index].logTimes, toBeat[index],
                                           static_cast<float>(m_predictions[index].probability), gains);
        // Where time is short, a slow size uses up more of it.
        const bool timed = (m_device.info().budget.maxSeconds && !m_device.isRecorded()) ||
                           limitToAclDuration(m_device) || m_device.isRemote();
        std::pair<std::size_t, double> best{0, -1};
        for (std::size_t member = 0; member < gains.size(); ++member) {
            if (m_taken[member] || gains[member] <= best.second || isTooLarge(m_pool.sizes[member]))
                continue;
            double gain = gains[member] * m_failures.discount(member);
            if (timed) {
                const double ms =
                    meanOver([&](std::size_t index) { return std::exp(m_predictions[index].logTimes[member]); });
                gain /= 1 + std::max(ms - m_device.fastestMs(), 0.0) / m_device.freshMs();
            }
            if (gain > best.second)
                best = {member, gain};
        }
        return best;
    }

    /// How far a trial's time may be from what a right hypothesis and the smooth residual give.
    double noiseOf(const LogTimeEstimate& time) const
    {
        const bool standsIn = m_device.trial(time.trial).configuration.lws == driverChoice;
        return time.variance + std::pow(errorPerSlowdown * (time.value - m_leadingLogMs), 2) +
               (standsIn ? std::pow(driversChoiceError, 2) : 0);
    }

    void update()
    {
        const auto& trials = m_device.run().trials();
        const auto& working = m_device.estimates().working;
        const std::uint64_t events = m_device.run().launches() + m_device.vetoes();
        if (events == m_events || working.empty())
            return;
        const std::size_t known = m_members.size();
        for (std::size_t trial = known; trial < trials.size(); ++trial) {
            const auto found = std::ranges::find(m_pool.configurations, trials[trial].configuration);
            auto& member = m_members.emplace_back();
            if (found != m_pool.configurations.end())
                m_taken[*(member = found - m_pool.configurations.begin())] = true;
        }
        // New trials extend the process. Anything that changes the earlier observations' noise builds it anew.
        const bool learns = trials.size() >= m_nextLearning;
        const bool rebuilds = learns || m_observedTrials.empty() || events - m_events != trials.size() - known ||
                              std::abs(working.front().value - m_leadingLogMs) > leaderChangeForRebuild ||
                              m_observedTrials.size() > maxModelledTrials + maxModelledTrials / 4;
        m_events = events;
        if (learns)
            learn();
        if (rebuilds) {
            m_leadingLogMs = working.front().value;
            m_residuals = GaussianProcess(m_covariance);
            m_residuals.extend(m_pool.points);
            m_observedTrials.clear();
        }
        for (const LogTimeEstimate& time : working) {
            if (m_members[time.trial] &&
                (rebuilds ? m_observedTrials.size() < maxModelledTrials : time.trial >= known)) {
                m_residuals.observe(*m_members[time.trial], noiseOf(time));
                m_observedTrials.push_back(time.trial);
            }
        }
        m_logTimes.clear();
        for (const std::size_t trial : m_observedTrials)
            m_logTimes.push_back(static_cast<float>(m_device.estimates().of(trial)->value));
        if (!m_logTimes.empty())
            predict();
        weighFailures();
    }

    void predict()
    {
        m_hypotheses.fit(m_residuals, m_logTimes);
        m_predictions = m_hypotheses.predictions(std::max(fewestPredictions, openingPredictions / m_logTimes.size()));
        m_likeliest = m_predictions.front().logTimes;
        std::vector<GaussianProcess::Observed> residuals(m_logTimes.size());
        for (auto& [probability, logTimes] : m_predictions) {
            for (std::size_t index = 0; index < residuals.size(); ++index)
                residuals[index].value = m_logTimes[index] - logTimes[m_residuals.observed()[index]];
            m_residuals.setValues(residuals);
            m_residuals.addMeans(logTimes);
        }
    }

    /// Learns how large and how smooth the likeliest hypothesis's errors are.
    void learn()
    {
        m_nextLearning = m_members.size() + std::max<std::size_t>(m_members.size() / 3, fewestBetweenLearning);
        std::vector<ModelPoint> points;
        std::vector<double> errors;
        std::vector<double> noises;
        for (const LogTimeEstimate& time : m_device.estimates().working) {
            if (const auto member = m_members[time.trial];
                member && !m_likeliest.empty() && points.size() < maxModelledTrials / 2) {
                points.push_back(m_pool.points[*member]);
                errors.push_back(time.value - m_likeliest[*member]);
                noises.push_back(noiseOf(time));
            }
        }
        m_covariance.learn(points, errors, noises);
    }

    void weighFailures()
    {
        for (; m_device.failures() > 0 && m_weighedTrials < m_members.size(); ++m_weighedTrials) {
            const Trial& trial = m_device.trial(m_weighedTrials);
            if (const auto member = m_members[m_weighedTrials])
                m_failures.add(m_residuals.likeness(*member), trial.status == Status::Ok);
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
    Random m_random;
    LocalSizePool m_pool;
    Covariance m_covariance;
    KernelHypotheses m_hypotheses;
    GaussianProcess m_residuals;
    FailureRisk m_failures;
    std::vector<bool> m_taken;                               ///< for each member of the pool
    std::vector<std::optional<std::size_t>> m_members;       ///< each trial's place in the pool
    std::vector<std::size_t> m_observedTrials;               ///< for each observation
    std::vector<float> m_logTimes;                           ///< for each observation
    std::vector<KernelHypotheses::Prediction> m_predictions; ///< with the residuals added
    std::vector<float> m_likeliest;                          ///< the first of them, without
    double m_leadingLogMs = 0;                               ///< when the process was last built
    std::uint64_t m_events = 0;
    std::uint64_t m_smallestRefused = UINT64_MAX;
    std::size_t m_nextLearning = 2 * fewestBetweenLearning;
    std::size_t m_weighedTrials = 0;
    std::size_t m_nextInOrder = 0;
};

} // namespace

std::unique_ptr<BayesianProposer> localSizeProposer(BudgetedExecutor& device, const SearchRequest& request)
{
    return std::make_unique<LocalSizeProposer>(device, request);
}

} // namespace ndtune
