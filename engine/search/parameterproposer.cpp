#include "engine/search/bayesianproposer.h"

#include "engine/search/failurerisk.h"
#include "engine/search/parameterfeatures.h"
#include "engine/search/random.h"
#include "engine/space/neighbours.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace ndtune {

namespace {

// Choosing a launch takes time in proportion to the pool and to the square of the observations. These limits keep it to
// about 2 ms. The pool of a larger space is a random sample, the most promising points so far, and their neighbours.
constexpr std::size_t wholeSpaceLimit = 2500;
constexpr std::size_t maxObservations = 240;
constexpr std::size_t maxScanned = 50'000;
constexpr int randomMembers = 700;
constexpr std::size_t promisingMembers = 400;
constexpr std::size_t expandedMembers = 12;
constexpr std::size_t expandedTrials = 8;
/// The model is built anew when the launches have grown by a seventh, or the best time has changed by 15%.
constexpr std::size_t growthDivisor = 7;
constexpr std::size_t fewestBetweenRebuilds = 4;
constexpr double changeForRebuild = 0.15;
/// Nothing is known about parameters beforehand, so their search opens at random.
constexpr std::size_t randomOpenings = 6;
/// The power of the speed that is modelled. Above 1 it attends more to the leaders.
constexpr double steepness = 1.25;
/// A failed point counts as no faster than this, with this noise variance.
constexpr double failedSpeedCeiling = 0.7;
constexpr double failureNoise = 0.003;
/// Below this speed the model is too coarse to improve an estimate.
constexpr double slowestImproved = 0.3;

/// Moves the `count` points of the highest scores to the end of `points`.
void takeHighest(std::vector<std::pair<double, std::size_t>> scored, std::size_t count,
                 std::vector<std::size_t>& points)
{
    count = std::min(count, scored.size());
    std::partial_sort(scored.begin(), scored.begin() + static_cast<std::ptrdiff_t>(count), scored.end(),
                      std::greater());
    for (std::size_t rank = 0; rank < count; ++rank)
        points.push_back(scored[rank].second);
}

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

/// A Gaussian process predicts each configuration's speed, and the one with the highest expected improvement is next.
/// Of a large space it weighs a changing pool, so that its time does not grow with the space.
class ParameterProposer : public BayesianProposer {
public:
    explicit ParameterProposer(BudgetedExecutor& device)
        : m_device(device), m_space(*device.info().space), m_features(device.info()),
          m_covariance(m_features.covariance()), m_random(device.info().seed + device.run().launches())
    {
    }

    Proposal propose(std::size_t count) override;
    void improve(std::vector<LogTimeEstimate>& estimates) override;

private:
    struct Member {
        std::size_t point = 0;
        float expectedSpeed = 1;
        bool taken = false;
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
    ParameterFeatures m_features;
    Covariance m_covariance;
    GaussianProcess m_process;
    Random m_random;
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

double ParameterProposer::speedOf(double logMs) const
{
    return std::exp((m_referenceLogMs - logMs) * steepness);
}

void ParameterProposer::update()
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
    const Estimates& estimates = m_device.estimates();
    std::vector<const LogTimeEstimate*> byTrial(trials.size());
    for (const LogTimeEstimate& time : estimates.working)
        byTrial[time.trial] = &time;
    const bool rescaled =
        !estimates.working.empty() && std::abs(estimates.working.front().value - m_referenceLogMs) > changeForRebuild;
    if (m_device.run().launches() >= m_nextRebuild || rescaled) {
        rebuild();
    } else {
        // The pool of a large space follows the leader.
        if (m_pool.size() < m_space.size() && !estimates.working.empty()) {
            const auto leader = m_points[estimates.working.front().trial];
            if (leader && leader != m_expandedLeader)
                addNeighbours(m_space, *leader, true, arrivals);
            m_expandedLeader = leader;
        }
        addToPool(arrivals);
        for (const std::size_t point : arrivals)
            m_pool[m_members.at(point)].taken = m_tried.contains(point);
        for (const LogTimeEstimate& time : estimates.working) {
            const std::size_t samples = trials[time.trial].samples.size();
            if (m_points[time.trial] && samples > m_samplesSeen[time.trial])
                observe(time, time.variance * static_cast<double>(samples) /
                                  static_cast<double>(samples - m_samplesSeen[time.trial]));
        }
    }
    observeFailures();
    std::vector<GaussianProcess::Observed> values;
    for (const std::size_t trial : m_observedTrials) {
        const double speed = byTrial[trial] != nullptr ? speedOf(byTrial[trial]->value) : failedSpeedCeiling;
        values.push_back({speed - m_pool[m_members.at(*m_points[trial])].expectedSpeed, byTrial[trial] == nullptr});
    }
    m_process.setValues(values);
    weighFailures();
}

void ParameterProposer::observe(const LogTimeEstimate& time, double variance)
{
    m_process.observe(m_members.at(*m_points[time.trial]), variance * std::pow(speedOf(time.value), 2));
    m_observedTrials.push_back(time.trial);
    m_samplesSeen[time.trial] = m_device.trial(time.trial).samples.size();
}

/// A failure has no time, and making one up would make its working neighbours look slow. It only tells the process that
/// there is nothing more to learn at that point, and no new leader.
void ParameterProposer::observeFailures()
{
    for (; m_checkedTrials < m_points.size(); ++m_checkedTrials) {
        if (m_points[m_checkedTrials] && m_device.trial(m_checkedTrials).status != Status::Ok) {
            m_process.observe(m_members.at(*m_points[m_checkedTrials]), failureNoise);
            m_observedTrials.push_back(m_checkedTrials);
        }
    }
}

/// Learns the hyperparameters anew, and with them chooses a new pool.
void ParameterProposer::rebuild()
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

void ParameterProposer::learn(const std::vector<LogTimeEstimate>& working)
{
    std::vector<ModelPoint> points;
    std::vector<double> values;
    std::vector<double> noises;
    for (const LogTimeEstimate& time : working) {
        const double speed = speedOf(time.value);
        points.push_back(m_features.describe(*m_points[time.trial]));
        values.push_back(speed - m_features.expectedSpeed(*m_points[time.trial]));
        noises.push_back(time.variance * speed * speed);
    }
    m_covariance.learn(points, values, noises);
}

std::vector<std::size_t> ParameterProposer::choosePool()
{
    std::vector<std::size_t> points;
    if (m_space.size() <= wholeSpaceLimit + m_tried.size()) {
        points.resize(m_space.size());
        std::iota(points.begin(), points.end(), 0U);
        m_random.shuffle(points);
        return points;
    }
    for (int draw = 0; draw < randomMembers; ++draw)
        points.push_back(m_random.below(m_space.size()));

    // The last pool's most promising points stay and bring their neighbours, so the pool moves towards the optimum of
    // the model.
    std::vector<std::pair<double, std::size_t>> scored;
    const double toBeat = leadingSpeed();
    for (std::size_t member = 0; member < m_pool.size(); ++member) {
        if (!m_tried.contains(m_pool[member].point))
            scored.emplace_back(expectedImprovement(member, toBeat, 0), m_pool[member].point);
    }
    const bool byPrior = scored.empty() && m_features.hasLocalSize();
    for (std::size_t index = 0; byPrior && index < std::min(m_space.size(), maxScanned); ++index) {
        const std::size_t point = m_space.size() <= maxScanned ? index : m_random.below(m_space.size());
        scored.emplace_back(m_features.expectedSpeed(point) * (1 + m_random.fraction() / 4), point);
    }
    std::vector<std::size_t> promising;
    takeHighest(std::move(scored), m_features.hasLocalSize() ? 2 * promisingMembers : promisingMembers, promising);
    points.insert(points.end(), promising.begin(), promising.end());
    for (std::size_t rank = 0; rank < std::min<std::size_t>(promising.size(), expandedMembers); ++rank)
        addNeighbours(m_space, promising[rank], false, points);
    const auto& working = m_device.estimates().working;
    for (std::size_t rank = 0; rank < std::min<std::size_t>(working.size(), expandedTrials); ++rank) {
        if (const auto point = m_points[working[rank].trial])
            addNeighbours(m_space, *point, rank == 0, points);
    }
    return points;
}

void ParameterProposer::addToPool(const std::vector<std::size_t>& points)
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

void ParameterProposer::weighFailures()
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
        m_failures.add(m_process.likeness(m_members.at(*m_points[m_weighedTrials])), works);
    }
}

double ParameterProposer::leadingSpeed() const
{
    double speed = 0;
    for (std::size_t index = 0; index < m_process.observed().size(); ++index) {
        const std::size_t member = m_process.observed()[index];
        if (index >= m_observedTrials.size() || m_device.trial(m_observedTrials[index]).status == Status::Ok)
            speed = std::max(speed, m_pool[member].expectedSpeed + m_process.mean(member));
    }
    return speed > 0 ? speed : 1;
}

/// The improvement expected of a member, or 0 where it is plainly below `atLeast`.
double ParameterProposer::expectedImprovement(std::size_t member, double toBeat, double atLeast) const
{
    const Member& it = m_pool[member];
    const double lead = it.expectedSpeed + m_process.mean(member) - toBeat;
    const double deviation = std::sqrt(m_process.variance(member));
    constexpr double normalDensityAtZero = 0.4;
    // An upper bound that spares most members the exact figure.
    if (lead < 0 &&
        normalDensityAtZero * deviation * deviation * deviation < atLeast * (deviation * deviation + 2 * lead * lead))
        return 0;
    return expectedExcess(lead, deviation) * m_failures.discount(member);
}

ParameterProposer::Proposal ParameterProposer::propose(std::size_t count)
{
    update();
    if (std::ranges::all_of(m_pool, &Member::taken) && m_tried.size() < m_space.size()) {
        m_nextRebuild = 0;
        update();
    }
    // Within a batch each choice counts as observed, so that the next goes elsewhere.
    const std::optional<GaussianProcess> unchanged = count > 1 ? std::optional(m_process) : std::nullopt;
    const double noise = std::pow(m_device.estimates().deviation, 2);
    double toBeat = leadingSpeed();
    Proposal proposal;
    while (proposal.configurations.size() < count) {
        const bool atRandom = m_process.observed().size() < randomOpenings;
        std::optional<std::size_t> chosen;
        double highest = -1;
        for (std::size_t member = 0; member < m_pool.size(); ++member) {
            if (m_pool[member].taken)
                continue;
            const double score = atRandom
                                     ? m_random.fraction() * m_pool[member].expectedSpeed * m_failures.discount(member)
                                     : expectedImprovement(member, toBeat, highest);
            if (score > highest) {
                highest = score;
                chosen = member;
            }
        }
        if (!chosen)
            break;
        const double speed = (m_pool[*chosen].expectedSpeed + m_process.mean(*chosen)) / toBeat;
        m_pool[*chosen].taken = true;
        proposal.gain = std::max(proposal.gain, highest);
        proposal.speed = std::max(proposal.speed, speed);
        proposal.configurations.push_back(m_space.configuration(m_pool[*chosen].point));
        if (proposal.configurations.size() < count) {
            m_process.observe(*chosen, noise);
            toBeat = leadingSpeed();
        }
    }
    if (unchanged)
        m_process = *unchanged;
    return proposal;
}

void ParameterProposer::improve(std::vector<LogTimeEstimate>& estimates)
{
    update();
    for (LogTimeEstimate& time : estimates) {
        if (!m_points[time.trial])
            continue;
        const std::size_t member = m_members.at(*m_points[time.trial]);
        const double speed = m_pool[member].expectedSpeed + m_process.mean(member);
        if (speed > slowestImproved && speedOf(time.value) > slowestImproved) {
            time.value = m_referenceLogMs - std::log(speed) / steepness;
            time.variance = m_process.variance(member) / (speed * speed);
        }
    }
}

} // namespace

std::unique_ptr<BayesianProposer> parameterProposer(BudgetedExecutor& device)
{
    return std::make_unique<ParameterProposer>(device);
}

} // namespace ndtune
