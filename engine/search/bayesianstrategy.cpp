#include "engine/search/bayesianproposer.h"
#include "engine/search/effort.h"
#include "engine/search/searchstate.h"
#include "engine/space/localsizes.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::size_t maxHints = 6;
/// Until so many were tried, a remote search is in its opening.
constexpr double openingTrials = 8;
/// A large batch would reach down to sizes that a search near at hand never pays for.
constexpr double slowestInBatch = 0.5;

double asDouble(std::size_t count)
{
    return static_cast<double>(count);
}

/// What the rest of the search will take, after up to `fresh` more configurations.
Work outlook(BudgetedExecutor& device, double fresh, double reserve, double moreRepeats = 0)
{
    fresh = std::max(0.0, std::min({fresh, device.configurationsLeft(), device.launchesLeft() - reserve}));
    return {fresh,
            std::min(moreRepeats + maxRefinements(device) / 2 + maxPairs(device), device.launchesLeft() - fresh)};
}

/// Launches the baseline and the leader again among new configurations, which shows the noise and any drift.
class Repeats {
public:
    void addTo(std::vector<Configuration>& batch, SearchState& state, const SearchState::Ranking& ranking,
               double reserve)
    {
        const BudgetedExecutor& device = state.device;
        const std::size_t period = device.isRemote() ? 8 : device.launchBudget() < 60 ? 6 : 5;
        for (std::size_t place = 0; place < batch.size() && !device.traits().exact; ++place) {
            if (++m_since < period || !device.affords({0, asDouble(batch.size()) + reserve + 1}))
                continue;
            const bool baselinesTurn = ++m_count % 2 == 1 || ranking.challengers.empty();
            if (baselinesTurn && !ranking.baseline)
                continue;
            const LogTimeEstimate& anchor = baselinesTurn ? *ranking.baseline : ranking.challengers.front();
            batch.insert(batch.begin() + static_cast<std::ptrdiff_t>(++place),
                         device.trial(anchor.trial).configuration);
            m_since = 0;
        }
    }

private:
    std::size_t m_since = 0;
    std::size_t m_count = 0;
};

/// Larger batches hide a round trip and fill the build slots, but the model learns less from each launch.
std::size_t explorationBatch(const BudgetedExecutor& device, double tried, double fresh)
{
    const double planned = tried + fresh;
    const auto largest = static_cast<std::size_t>(planned / (device.isRemote() ? 4 : 16));
    const bool builds = device.run().overheads().buildMs > 0 && hasParameters(*device.info().space);
    const std::size_t slots = builds ? std::min<std::size_t>(device.traits().buildSlots, 2 + 2 * largest) : 1;
    // Deep into a long search one more result hardly changes the model.
    const std::size_t least = std::max(slots, std::min(device.run().trials().size() / 128, usualBatch));
    if (!device.isRemote() || hasParameters(*device.info().space))
        return device.batchSize(device.freshMs(), least, std::min(largest, usualBatch));

    // Physics alone makes a fair choice of local sizes, so a short search of them can go in one batch. At the opening
    // only the baseline's time is known, and good sizes are often much quicker.
    const double most = std::min({fresh, 32.0, exploresToBudget(device.info()) ? planned / 2 : HUGE_VAL});
    return device.batchSize(device.freshMs() / (tried < openingTrials ? 2.5 : 1), least,
                            static_cast<std::size_t>(most));
}

bool isBelowMinimumGain(const BayesianProposer::Proposal& proposal, const ExpectedGain& gain, double freshMs,
                        double tripLaunches)
{
    // With no gain in sight, sizes that look as good as any are still worth a try: one of them may be an exception.
    const bool hunting = proposal.speed > 0.9 && gain.value < 0.02 + 2 * std::sqrt(gain.variance) && freshMs < 20;
    // A remote device takes a whole batch or nothing, and the batch must repay its round trip.
    return proposal.gain < worthwhileGain(freshMs) * std::min(1 + 2.5 * tripLaunches, 32.0) && !hunting;
}

void tryHints(SearchState& state, const std::vector<Configuration>& hints)
{
    BudgetedExecutor& device = state.device;
    std::vector<Configuration> batch;
    for (const Configuration& hint : hints) {
        if (device.info().space->find(hint) && device.find(hint) == nullptr && std::ranges::count(batch, hint) == 0)
            batch.push_back(hint);
    }
    batch.resize(device.affordable(std::min(batch.size(), maxHints), finishingReserve(device, {})));
    device.launch(batch, Phase::Explore);
}

void exploreWith(BayesianProposer& proposer, SearchState& state)
{
    BudgetedExecutor& device = state.device;
    const RunInfo& info = device.info();
    tryHints(state, state.request.hints);
    const bool toBudget = exploresToBudget(info);
    Repeats repeats;
    std::size_t lowGainProposals = 0;
    const bool limitToAclDuration = !toBudget && !hasParameters(*info.space) && volume(info.rules.gws) > 1;
    const auto aclSizes =
        limitToAclDuration ? listLocalSizes(info.rules, {.mode = Mode::Normal}).legal : std::vector<Configuration>();
    while (true) {
        if (limitToAclDuration)
            device.allowLaunches(allowedLaunches(device, aclSizes));
        const double tried = asDouble(device.run().trials().size());
        const double freshMs = device.traits().exact ? 0 : device.freshMs();
        const double tripLaunches = device.launchesInRoundTrip(freshMs);
        const double most =
            toBudget ? HUGE_VAL : usualConfigurations(info, freshMs * (1 + std::min(tripLaunches / 2, 5.0)));
        const SearchState::Ranking ranking = state.ranking();
        const double reserve = finishingReserve(device, ranking.gain());
        const Work rest = outlook(device, std::min(most, asDouble(info.space->size()) + 1) - tried, reserve);
        device.expect(rest);

        const std::size_t wanted = explorationBatch(device, tried, rest.fresh);
        const std::size_t count = device.affordable(
            static_cast<std::size_t>(std::clamp(std::ceil(most - tried), 0.0, asDouble(wanted))), reserve);
        // The last few of the usual number are not worth a round trip of their own.
        const bool isRemnant = limitToAclDuration && tried >= 2 * openingTrials &&
                               asDouble(count) < std::min(0.6 * tripLaunches, openingTrials) &&
                               asDouble(count) >= rest.fresh - 1;
        if (count == 0 || isRemnant)
            return;
        BayesianProposer::Proposal proposal =
            proposer.propose(count, device.isRemote() && limitToAclDuration ? slowestInBatch : 0);
        std::vector<Configuration>& batch = proposal.configurations;
        lowGainProposals =
            isBelowMinimumGain(proposal, ranking.gain(), freshMs, tripLaunches) ? lowGainProposals + count : 0;
        const double least = info.budget.maxConfigs ? HUGE_VAL : toBudget ? 500 : std::max(16.0, 0.4 * most);
        // Where time is short, one launch of a size that is bound to be slow costs as much as many good ones.
        const bool wasteful =
            limitToAclDuration && device.launchBudget() < 150 && proposal.speed < 0.7 && proposal.gain < 0.002;
        if (batch.empty() || (lowGainProposals >= 4 && tried >= least) || (wasteful && tried >= 4))
            return;
        repeats.addTo(batch, state, ranking, reserve);
        if (!device.launch(batch, Phase::Explore))
            return;
    }
}

class BayesianStrategy : public Strategy {
public:
    explicit BayesianStrategy(SearchState& state) : m_state(state), m_proposer(state.device) {}

    void explore() override { exploreWith(m_proposer, m_state); }
    void improve(std::vector<LogTimeEstimate>& estimates) override { estimates = m_proposer.ranking(); }

private:
    SearchState& m_state;
    BayesianProposer m_proposer;
};

} // namespace

std::unique_ptr<Strategy> bayesianStrategy(SearchState& state)
{
    if (state.device.info().space->size() == 0)
        return listStrategy(state);
    return std::make_unique<BayesianStrategy>(state);
}

} // namespace ndtune
