#include "engine/search/localsizemodel.h"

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

} // namespace

LocalSizeModel::LocalSizeModel(BudgetedExecutor& device, const SearchRequest& request)
    : m_device(device), m_random(device.info().seed + device.run().launches()), m_pool(device.run(), request, m_random),
      m_covariance(m_pool.covariance),
      m_hypotheses(device.info(), m_pool.sizes, m_pool.modelTimes,
                   *device.run().find(device.reference()->configuration), device.reference()->medianMs(), m_random),
      m_nextLearning(2 * fewestBetweenLearning)
{
}

double LocalSizeModel::meanTime(std::size_t member) const
{
    return meanOver([member](const auto& prediction) { return prediction.logTimes[member]; });
}

float LocalSizeModel::leadingTime(const KernelHypotheses::Prediction& prediction) const
{
    float fastest = HUGE_VALF;
    for (std::size_t index = 0; index < m_logTimes.size(); ++index) {
        const std::size_t member = m_residuals.observed()[index];
        const bool standsIn = m_pool.configurations[member].lws == driverChoice;
        fastest = std::min(fastest, standsIn ? m_logTimes[index] + driversChoiceHandicap : prediction.logTimes[member]);
    }
    return fastest;
}

bool LocalSizeModel::holds(std::size_t trial) const
{
    return std::ranges::count(m_observedTrials, trial) > 0 && m_pool.sizes[*m_members[trial]] != driverChoice;
}

std::optional<LogTimeEstimate> LocalSizeModel::withoutOwnSamples(const LogTimeEstimate& time) const
{
    if (!holds(time.trial))
        return std::nullopt;
    const std::size_t member = *m_members[time.trial];
    const double othersShare = 1 - m_residuals.variance(member) / noiseOf(time);
    if (othersShare <= 0)
        return std::nullopt;
    return LogTimeEstimate{time.trial, time.value - (time.value - meanTime(member)) / othersShare,
                           m_residuals.variance(member) / othersShare};
}

void LocalSizeModel::improve(LogTimeEstimate& time) const
{
    if (!holds(time.trial))
        return;
    const auto member = m_members[time.trial];
    // The model's own error at a slow size is part of its true time, and only measuring shows it.
    const double trust = time.variance / noiseOf(time);
    time.value = std::lerp(time.value, meanTime(*member), trust);
    time.variance = (1 - trust) * time.variance + trust * trust * m_residuals.variance(*member);
}

/// How far a trial's time may be from what a right hypothesis and the smooth residual give.
double LocalSizeModel::noiseOf(const LogTimeEstimate& time) const
{
    const bool standsIn = m_device.trial(time.trial).configuration.lws == driverChoice;
    return time.variance + std::pow(errorPerSlowdown * (time.value - m_leadingLogMs), 2) +
           (standsIn ? std::pow(driversChoiceError, 2) : 0);
}

void LocalSizeModel::update()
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
            member = static_cast<std::size_t>(found - m_pool.configurations.begin());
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
        if (m_members[time.trial] && (rebuilds ? m_observedTrials.size() < maxModelledTrials : time.trial >= known)) {
            m_residuals.observe(*m_members[time.trial], noiseOf(time));
            m_observedTrials.push_back(time.trial);
        }
    }
    m_logTimes.clear();
    for (const std::size_t trial : m_observedTrials)
        m_logTimes.push_back(static_cast<float>(m_device.estimates().of(trial)->value));
    if (!m_logTimes.empty())
        predict();
}

void LocalSizeModel::predict()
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
void LocalSizeModel::learn()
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

} // namespace ndtune
