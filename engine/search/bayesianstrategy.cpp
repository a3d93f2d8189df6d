#include "engine/search/bayesianproposer.h"
#include "engine/search/groupcosts.h"
#include "engine/search/plateau.h"
#include "engine/search/searchstate.h"
#include "engine/space/localsizes.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Further rows of a table are mostly like the first few.
constexpr std::size_t maxHints = 6;
/// Exploring ends after this many proposals in a row that promise too little.
constexpr std::size_t patience = 4;
/// A model can be wrong about what is worth trying, so it is not asked before this many configurations were tried,
/// nor before this share of the usual number.
constexpr double fewestBeforeStopping = 16;
constexpr double shareBeforeStopping = 0.4;
/// A budget says that the user wants the launches spent, but past this many even that stops when nothing is promising.
constexpr double fewestWithinBudget = 500;

/// Up to this cost a candidate is tried on the chance that the model is wrong about it.
constexpr double cheapEnoughMs = 20;

/// Tries the hints, and then what a model of the times proposes.
class BayesianStrategy : public Strategy {
public:
    explicit BayesianStrategy(SearchState& state)
        : m_state(state), m_device(state.device), m_info(m_device.info()), m_hasParameters(hasParameters(*m_info.space))
    {
    }

    void explore() override
    {
        tryHints();
        followModel();
        if (limitsOwnLaunches() && m_device.freshMs() < cheapEnoughMs && !m_device.isRemote() &&
            !limitToAclDuration(m_device))
            searchPlateau();
    }

    void improve(std::vector<LogTimeEstimate>& estimates) override
    {
        // On a plateau the model would take the one exception for noise.
        if (m_device.traits().exact || estimates.size() < 2 || m_isOnPlateau)
            return;
        proposer().improve(estimates);
        std::ranges::stable_sort(estimates, {}, &LogTimeEstimate::value);
    }

private:
    /// It is made late, because it starts from the baseline's time and the hints.
    BayesianProposer& proposer()
    {
        if (!m_proposer)
            m_proposer = m_hasParameters ? parameterProposer(m_device) : localSizeProposer(m_device, m_state.request);
        return *m_proposer;
    }

    bool limitsOwnLaunches() const { return !exploresToBudget(m_info) && !m_hasParameters && !m_device.traits().exact; }

    void tryHints()
    {
        std::vector<Configuration> batch;
        for (const Configuration& hint : m_state.request.hints) {
            if (m_info.space->find(hint) && m_device.find(hint) == nullptr && std::ranges::count(batch, hint) == 0)
                batch.push_back(hint);
        }
        batch.resize(m_device.affordable(std::min(batch.size(), maxHints), finishingReserve(m_device, {})));
        m_device.launch(batch, Phase::Explore);
    }

    void followModel()
    {
        const bool toBudget = exploresToBudget(m_info);
        const double aclCost = limitToAclDuration(m_device) ? costOfAclSearch() : 0;
        for (std::size_t unpromising = 0; !m_device.stopped();) {
            if (limitsOwnLaunches())
                m_device.allowLaunches(allowedLaunches(m_device, aclCost));
            const auto tried = static_cast<double>(m_device.run().trials().size());
            const double freshMs = m_device.traits().exact ? 0 : m_device.freshMs();
            const double most =
                toBudget ? HUGE_VAL : usualConfigurations(m_info, freshMs + m_device.traits().roundTripMs / 2);
            const SearchState::Ranking ranking = m_state.ranking();
            // Until there is a challenger, there is nothing to keep launches for but one pair.
            const Work reserve = ranking.challengers.empty() && !m_device.traits().exact
                                     ? Work{.repeats = 1, .baselines = 1}
                                     : finishingReserve(m_device, ranking.gain());
            const double rest =
                std::max(0.0, std::min({most - tried, static_cast<double>(m_info.space->size()) + 1 - tried,
                                        m_device.configurationsLeft(),
                                        m_device.plannedLaunches() - static_cast<double>(m_device.run().launches()) -
                                            reserve.launches()}));
            m_device.expect(reserve + Work{.fresh = rest});
            const auto wanted =
                static_cast<std::size_t>(std::clamp(std::ceil(most - tried), 0.0, batchSize(tried, rest)));
            const std::size_t count = m_device.affordable(wanted, reserve);
            // The last few candidates are not worth a round trip of their own.
            if (count == 0 ||
                (!toBudget && tried >= fewestBeforeStopping && rest < 2 * m_device.launchesInRoundTrip(freshMs)))
                return;
            BayesianProposer::Proposal proposal = proposer().propose(count);
            unpromising = isBelowMinimumGain(proposal, ranking.gain(), freshMs) ? unpromising + count : 0;
            const double fewest =
                m_info.budget.maxConfigs ? HUGE_VAL
                : toBudget
                    ? fewestWithinBudget
                    : std::max(fewestBeforeStopping,
                               (isCpu(m_info.device) && freshMs < cheapEnoughMs ? 1 : shareBeforeStopping) * most);
            // A remote batch is large, so the first that is not worth its round trip ends the search.
            const bool mayStop = m_device.isRemote() && !toBudget ? tried >= fewestBeforeStopping / 2 && unpromising > 0
                                                                  : unpromising >= patience && tried >= fewest;
            if (proposal.configurations.empty() || mayStop || isWasteful(proposal))
                return;
            addRepeats(proposal.configurations, ranking, reserve);
            if (!m_device.launch(proposal.configurations, Phase::Explore, true))
                return;
        }
    }

    /// Goes on past the usual launches for as long as all sizes take the same time.
    void searchPlateau()
    {
        const double left = m_device.launchesLeft();
        m_device.allowLaunches(HUGE_VAL);
        const Work reserve = finishingReserve(m_device, {});
        Random random(m_info.seed);
        m_isOnPlateau = isPlateau(m_device);
        while (m_isOnPlateau && m_device.affords(reserve + Work{.fresh = 1}) &&
               static_cast<double>(m_device.run().trials().size()) < usualConfigurations(m_info, m_device.freshMs())) {
            const std::optional<Configuration> next = nextOnPlateau(m_device, random);
            if (!next)
                return;
            std::vector batch{*next};
            addRepeats(batch, m_state.ranking(), reserve);
            if (!m_device.launch(batch, Phase::Explore, true))
                return;
            m_isOnPlateau = isPlateau(m_device);
        }
        if (!m_isOnPlateau)
            m_device.allowLaunches(static_cast<double>(m_device.run().launches()) + left);
    }

    /// How many of the baseline's launches one launch of each size in ACL's list would take, for a kernel that is bound
    /// by arithmetic.
    double costOfAclSearch() const
    {
        const GroupCosts costs(m_info);
        double launches = 1;
        for (const Configuration& size : listLocalSizes(m_info.rules, {.mode = Mode::Normal}).legal) {
            const GroupCosts::Amounts amounts = costs.of(size.lws);
            launches +=
                std::max<double>(amounts[GroupCosts::IdleLanes], amounts[GroupCosts::Dispatch] / m_device.fastestMs());
        }
        return launches;
    }

    /// Larger batches hide a round trip and fill the build slots, but the model learns less from each launch.
    double batchSize(double tried, double rest) const
    {
        // The model should get to learn this often in a search. Over a slow link, once for each axis has to do.
        constexpr double localRounds = 16;
        const auto axes =
            std::ranges::count_if(m_info.space->axes(), [](const Axis& axis) { return axis.values.size() > 1; });
        const double rounds =
            m_device.isRemote() ? std::clamp(static_cast<double>(axes), 1.0, localRounds / 4) : localRounds;
        // The first batch is chosen blind, and a larger one would reach down to very slow sizes.
        constexpr double blindBatch = 14;
        // Deep into a long search one more result hardly changes the model.
        constexpr double trialsForEachInBatch = 64;
        const auto largest =
            static_cast<std::size_t>(std::min({(tried + rest) / rounds, blindBatch * tried, double{usualBatch}}));
        const bool builds = m_hasParameters && m_device.run().overheads().buildMs > 0;
        const std::size_t slots = builds ? std::min<std::size_t>(m_device.traits().buildSlots, 2 + 2 * largest) : 1;
        const auto least = static_cast<std::size_t>(
            std::min<double>(tried / trialsForEachInBatch / (m_hasParameters ? 2 : 1), usualBatch));
        return static_cast<double>(m_device.batchSize(m_device.freshMs(), std::max(slots, least), largest));
    }

    bool isBelowMinimumGain(const BayesianProposer::Proposal& proposal, const ExpectedGain& gain, double freshMs) const
    {
        // On a plateau, cheap sizes that look as good as any are still worth a try: one of them may be an exception.
        constexpr double nearlyAsFast = 0.9;
        constexpr double flatGain = 0.02;
        const bool onPlateau = gain.value < flatGain + 2 * std::sqrt(gain.variance);
        if (onPlateau && proposal.speed > nearlyAsFast && freshMs < cheapEnoughMs)
            return false;
        // A remote device takes a whole batch or nothing, and the batch must repay its round trip.
        return proposal.gain < worthwhileGain(freshMs) * (1 + m_device.launchesInRoundTrip(freshMs));
    }

    /// Where time is short, one launch of a size that is bound to be slow costs as much as several good ones.
    bool isWasteful(const BayesianProposer::Proposal& proposal) const
    {
        constexpr double slow = 0.7;
        return limitToAclDuration(m_device) && proposal.speed < slow && proposal.gain < leastGain;
    }

    /// Launches the baseline and the leader again among new configurations, which shows the noise and any drift. A
    /// small budget does without: it is over before much drift.
    void addRepeats(std::vector<Configuration>& batch, const SearchState::Ranking& ranking, const Work& reserve)
    {
        constexpr std::size_t period = 5;
        constexpr double smallBudget = 30;
        if (m_device.traits().exact || m_device.plannedLaunches() < smallBudget)
            return;
        for (std::size_t place = 0; place < batch.size(); ++place) {
            if (++m_sinceRepeat < period ||
                !m_device.affords(reserve + Work{.repeats = static_cast<double>(batch.size()), .baselines = 1}))
                continue;
            m_baselinesTurn = !m_baselinesTurn || ranking.challengers.empty();
            if (m_baselinesTurn && !ranking.baseline)
                continue;
            const LogTimeEstimate& repeated = m_baselinesTurn ? *ranking.baseline : ranking.challengers.front();
            batch.insert(batch.begin() + static_cast<std::ptrdiff_t>(++place),
                         m_device.trial(repeated.trial).configuration);
            m_sinceRepeat = 0;
        }
    }

    SearchState& m_state;
    BudgetedExecutor& m_device;
    const RunInfo& m_info;
    bool m_hasParameters;
    std::unique_ptr<BayesianProposer> m_proposer;
    std::size_t m_sinceRepeat = 0;
    bool m_baselinesTurn = false;
    bool m_isOnPlateau = false;
};

} // namespace

std::unique_ptr<Strategy> bayesianStrategy(SearchState& state)
{
    if (state.device.info().space->size() == 0)
        return listStrategy(state);
    return std::make_unique<BayesianStrategy>(state);
}

} // namespace ndtune
