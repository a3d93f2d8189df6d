#include "engine/search/parametermodel.h"

#include "engine/space/neighbours.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Choosing a launch takes time in proportion to the square of the observations.
constexpr std::size_t maxObservations = 240;
/// The model is built anew when the launches have grown by a seventh, or the best time has changed by 15%.
constexpr std::size_t growthDivisor = 7;
constexpr std::size_t fewestBetweenRebuilds = 4;
constexpr double changeForRebuild = 0.15;
/// The power of the speed that is modelled. Above 1 it attends more to the leaders.
constexpr double steepness = 1.25;
/// A failed point counts as no faster than this, with this noise variance.
constexpr double failedSpeedCeiling = 0.7;
constexpr double failureNoise = 0.003;
/// Below this speed the model is too coarse to improve an estimate.
constexpr double slowestImproved = 0.3;

/// The faster half of `count`, and an even spread of the rest.
std::vector<LogTimeEstimate> thinned(const std::vector<LogTimeEstimate>& fastestFirst, std::size_t count)
{
    if (fastestFirst.size() <= count)
        return fastestFirst;
    const std::size_t half = count / 2;
    std::vector<LogTimeEstimate> kept;
    for (std::size_t index = 0; index < count; ++index)
        kept.push_back(
            fastestFirst[index < half ? index : half + (index - half) * (fastestFirst.size() - half) / (count - half)]);
    return kept;
}

} // namespace

ParameterModel::ParameterModel(BudgetedExecutor& device, Random& random)
    : m_device(device), m_random(random), m_space(*device.info().space), m_features(device.info()),
      m_covariance(m_features.covariance())
{
}

double ParameterModel::speedOf(double logMs) const
{
    return std::exp((m_referenceLogMs - logMs) * steepness);
}

void ParameterModel::update()
{
    const auto& trials = m_device.run().trials();
    std::vector<std::size_t> arrivals;
    while (m_points.size() < trials.size()) {
        m_points.push_back(m_space.find(trials[m_points.size()].configuration));
        if (m_points.back()) {
            m_tried.insert(*m_points.back());
            arrivals.push_back(*m_points.back());
        }
    }
    m_samplesSeen.resize(trials.size());
    const auto& working = m_device.estimates().working;
    if (m_device.run().launches() >= m_nextRebuild ||
        (!working.empty() && std::abs(working.front().value - m_referenceLogMs) > changeForRebuild))
        rebuild();
    else
        extend(std::move(arrivals));
    observeFailures();

    std::vector<const LogTimeEstimate*> byTrial(trials.size());
    for (const LogTimeEstimate& time : working)
        byTrial[time.trial] = &time;
    std::vector<GaussianProcess::Observed> values;
    for (const std::size_t trial : m_observedTrials) {
        const double seen = byTrial[trial] != nullptr ? speedOf(byTrial[trial]->value) : failedSpeedCeiling;
        values.push_back({seen - m_pool[memberOf(trial)].expectedSpeed, byTrial[trial] == nullptr});
    }
    m_process.setValues(values);
    weighFailures();
}

void ParameterModel::refillPool()
{
    if (std::ranges::all_of(m_pool, &Member::taken) && m_tried.size() < m_space.size()) {
        m_nextRebuild = 0;
        update();
    }
}

/// Adds the newly tried points and the new samples to the process as it is.
void ParameterModel::extend(std::vector<std::size_t> arrivals)
{
    const auto& working = m_device.estimates().working;
    // The pool of a large space follows the leader.
    if (m_pool.size() < m_space.size() && !working.empty()) {
        const auto leader = m_points[working.front().trial];
        if (leader && leader != m_expandedLeader)
            addNeighbours(m_space, *leader, true, arrivals);
        m_expandedLeader = leader;
    }
    addToPool(arrivals);
    for (const std::size_t point : arrivals)
        m_pool[m_members.at(point)].taken = m_tried.contains(point);
    for (const LogTimeEstimate& time : working) {
        const std::size_t samples = m_device.trial(time.trial).samples.size();
        if (m_points[time.trial] && samples > m_samplesSeen[time.trial])
            observe(time, time.variance * static_cast<double>(samples) /
                              static_cast<double>(samples - m_samplesSeen[time.trial]));
    }
}

void ParameterModel::observe(const LogTimeEstimate& time, double variance)
{
    m_process.observe(memberOf(time.trial), variance * std::pow(speedOf(time.value), 2));
    m_observedTrials.push_back(time.trial);
    m_samplesSeen[time.trial] = m_device.trial(time.trial).samples.size();
}

/// A failure has no time, and making one up would make its working neighbours look slow. It only tells the process that
/// there is nothing more to learn at that point, and no new leader.
void ParameterModel::observeFailures()
{
    for (; m_checkedTrials < m_points.size(); ++m_checkedTrials) {
        if (m_points[m_checkedTrials] && m_device.trial(m_checkedTrials).status != Status::Ok) {
            m_process.observe(memberOf(m_checkedTrials), failureNoise);
            m_observedTrials.push_back(m_checkedTrials);
        }
    }
}

/// Learns the hyperparameters anew, and with them chooses a new pool.
void ParameterModel::rebuild()
{
    const std::size_t launches = m_device.run().launches();
    m_nextRebuild =
        launches + std::clamp<std::size_t>(launches / growthDivisor, fewestBetweenRebuilds, maxObservations / 4);
    std::vector<std::size_t> points = m_pool.empty() ? std::vector<std::size_t>() : choosePool();

    std::vector<LogTimeEstimate> inside;
    const auto& working = m_device.estimates().working;
    if (!working.empty())
        m_referenceLogMs = working.front().value;
    for (const LogTimeEstimate& time : working) {
        m_features.notice(m_device.trial(time.trial).configuration.lws, std::exp(time.value));
        m_samplesSeen[time.trial] = m_device.trial(time.trial).samples.size();
        if (m_points[time.trial])
            inside.push_back(time);
    }
    if (m_pool.empty())
        points = choosePool();
    learn(thinned(inside, maxObservations / 2));

    m_process = GaussianProcess(m_covariance);
    m_pool.clear();
    m_members.clear();
    m_observedTrials.clear();
    m_checkedTrials = m_points.size() - std::min(m_points.size(), maxObservations);
    m_weighedTrials = 0;
    for (const auto& point : m_points) {
        if (point)
            points.push_back(*point);
    }
    addToPool(points);
    for (const LogTimeEstimate& time : thinned(inside, maxObservations))
        observe(time, time.variance);
}

void ParameterModel::learn(const std::vector<LogTimeEstimate>& working)
{
    std::vector<ModelPoint> points;
    std::vector<double> values;
    std::vector<double> noises;
    for (const LogTimeEstimate& time : working) {
        const double seen = speedOf(time.value);
        points.push_back(m_features.describe(*m_points[time.trial]));
        values.push_back(seen - m_features.expectedSpeed(*m_points[time.trial]));
        noises.push_back(time.variance * seen * seen);
    }
    m_covariance.learn(points, values, noises);
}

std::vector<std::size_t> ParameterModel::choosePool()
{
    PoolHistory history{.tried = m_tried.size()};
    const double toBeat = leadingSpeed();
    for (std::size_t member = 0; member < m_pool.size(); ++member) {
        if (!m_tried.contains(m_pool[member].point))
            history.untried.emplace_back(expectedImprovement(member, toBeat, 0), m_pool[member].point);
    }
    for (const LogTimeEstimate& time : m_device.estimates().working)
        history.leaders.push_back(m_points[time.trial]);
    return chooseParameterPool(m_space, m_features, std::move(history), m_random);
}

void ParameterModel::addToPool(const std::vector<std::size_t>& points)
{
    std::vector<ModelPoint> described;
    for (const std::size_t point : points) {
        if (!m_members.try_emplace(point, m_pool.size()).second)
            continue;
        m_pool.push_back({point, static_cast<float>(m_features.expectedSpeed(point)), m_tried.contains(point)});
        described.push_back(m_features.describe(point));
    }
    m_process.extend(described);
    if (!described.empty())
        m_weighedTrials = 0;
}

void ParameterModel::weighFailures()
{
    if (m_device.failures() == 0)
        return;
    if (m_weighedTrials == 0) {
        m_failures = {};
        m_weighedTrials = m_points.size() - std::min(m_points.size(), 2 * maxObservations);
    }
    for (; m_weighedTrials < m_points.size(); ++m_weighedTrials) {
        if (!m_points[m_weighedTrials])
            continue;
        const bool works = m_device.trial(m_weighedTrials).status == Status::Ok;
        m_failures.add(m_process.likeness(memberOf(m_weighedTrials)), works);
    }
}

double ParameterModel::leadingSpeed() const
{
    double highest = 0;
    for (std::size_t index = 0; index < observations(); ++index) {
        if (index >= m_observedTrials.size() || m_device.trial(m_observedTrials[index]).status == Status::Ok)
            highest = std::max(highest, speed(m_process.observed()[index]));
    }
    return highest > 0 ? highest : 1;
}

double ParameterModel::expectedImprovement(std::size_t member, double toBeat, double atLeast) const
{
    const double lead = speed(member) - toBeat;
    const double deviation = std::sqrt(m_process.variance(member));
    constexpr double normalDensityAtZero = 0.4;
    // An upper bound that spares most members the exact figure.
    if (lead < 0 &&
        normalDensityAtZero * deviation * deviation * deviation < atLeast * (deviation * deviation + 2 * lead * lead))
        return 0;
    return expectedExcess(lead, deviation) * discount(member);
}

void ParameterModel::improve(LogTimeEstimate& time) const
{
    if (!m_points[time.trial])
        return;
    const std::size_t member = memberOf(time.trial);
    if (const double modelled = speed(member); modelled > slowestImproved && speedOf(time.value) > slowestImproved) {
        time.value = m_referenceLogMs - std::log(modelled) / steepness;
        time.variance = m_process.variance(member) / (modelled * modelled);
    }
}

void ParameterModel::plan(std::size_t member)
{
    if (!m_withoutPlans)
        m_withoutPlans = m_process;
    m_process.observe(member, std::pow(m_device.estimates().deviation, 2));
}

void ParameterModel::forgetPlans()
{
    if (m_withoutPlans)
        m_process = *std::move(m_withoutPlans);
    m_withoutPlans.reset();
}

} // namespace ndtune
