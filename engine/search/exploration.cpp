#include "engine/base/format.h"
#include "engine/search/contest.h"
#include "engine/search/effort.h"
#include "engine/space/localsizes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ndtune {

namespace {

constexpr std::size_t maxHints = 6;
constexpr std::size_t walkBatch = 64;
/// Until so many were tried, a remote search is in its opening.
constexpr double openingTrials = 8;
/// A large batch would reach down to sizes that a search near at hand never pays for.
constexpr double slowestInBatch = 0.5;

double real(std::size_t count)
{
    return static_cast<double>(count);
}

/// How many new configurations fit into the budget beside the reserve, up to `wanted`.
std::size_t affordable(const Ledger& ledger, std::size_t wanted, double reserve)
{
    while (wanted > 0 && !ledger.affords({real(wanted), reserve}))
        --wanted;
    return wanted;
}

/// What the rest of the search will take, after up to `fresh` more configurations.
Work outlook(Ledger& ledger, double fresh, double reserve, double moreRepeats = 0)
{
    fresh = std::max(0.0, std::min({fresh, ledger.configurationsLeft(), ledger.launchesLeft() - reserve}));
    return {fresh,
            std::min(moreRepeats + maxRefinements(ledger) / 2 + maxPairs(ledger), ledger.launchesLeft() - fresh)};
}

/// Launches the baseline and the leader again among new configurations, which shows the noise and any drift.
class Anchors {
public:
    void addTo(std::vector<Configuration>& batch, Contest& contest, const Contest::Standing& standing, double reserve)
    {
        const Ledger& ledger = contest.ledger;
        const std::size_t period = ledger.isRemote() ? 8 : ledger.launchBudget() < 60 ? 6 : 5;
        for (std::size_t place = 0; place < batch.size() && !ledger.traits().exact; ++place) {
            if (++m_since < period || !ledger.affords({0, real(batch.size()) + reserve + 1}))
                continue;
            const bool baselinesTurn = ++m_count % 2 == 1 || standing.challengers.empty();
            if (baselinesTurn && !standing.baseline)
                continue;
            const Belief& anchor = baselinesTurn ? *standing.baseline : standing.challengers.front();
            batch.insert(batch.begin() + static_cast<std::ptrdiff_t>(++place),
                         ledger.trial(anchor.trial).configuration);
            m_since = 0;
        }
    }

private:
    std::size_t m_since = 0;
    std::size_t m_count = 0;
};

/// Larger batches hide a round trip and fill the build slots, but the model learns less from each launch.
std::size_t explorationBatch(const Ledger& ledger, double tried, double fresh)
{
    const double planned = tried + fresh;
    const auto largest = static_cast<std::size_t>(planned / (ledger.isRemote() ? 4 : 16));
    const bool builds = ledger.run().overheads().buildMs > 0 && hasParameters(*ledger.info().space);
    const std::size_t slots = builds ? std::min<std::size_t>(ledger.traits().buildSlots, 2 + 2 * largest) : 1;
    // Deep into a long search one more result hardly changes the model.
    const std::size_t least = std::max(slots, std::min(ledger.run().trials().size() / 128, walkBatch));
    if (!ledger.isRemote() || hasParameters(*ledger.info().space))
        return ledger.batchSize(ledger.freshMs(), least, std::min(largest, walkBatch));

    // Physics alone makes a fair choice of local sizes, so a short search of them can go in one batch. At the opening
    // only the baseline's time is known, and good sizes are often much quicker.
    const double most = std::min({fresh, 32.0, exploresToBudget(ledger.info()) ? planned / 2 : HUGE_VAL});
    return ledger.batchSize(ledger.freshMs() / (tried < openingTrials ? 2.5 : 1), least,
                            static_cast<std::size_t>(most));
}

bool isDull(const Guide::Proposal& proposal, const Prospect& prospect, double freshMs, double tripLaunches)
{
    // With no gain in sight, sizes that look as good as any are still worth a try: one of them may be an exception.
    const bool hunting =
        proposal.speed > 0.9 && prospect.value < 0.02 + 2 * std::sqrt(prospect.variance) && freshMs < 20;
    // A remote device takes a whole batch or nothing, and the batch must repay its round trip.
    return proposal.gain < worthwhileGain(freshMs) * std::min(1 + 2.5 * tripLaunches, 32.0) && !hunting;
}

void tryHints(Contest& contest, const std::vector<Configuration>& hints)
{
    Ledger& ledger = contest.ledger;
    std::vector<Configuration> batch;
    for (const Configuration& hint : hints) {
        if (ledger.info().space->find(hint) && ledger.find(hint) == nullptr && std::ranges::count(batch, hint) == 0)
            batch.push_back(hint);
    }
    batch.resize(affordable(ledger, std::min(batch.size(), maxHints), finishingReserve(ledger, {})));
    ledger.launch(batch, Phase::Explore);
}

/// `full` gives every configuration enough samples to stand as a recorded space.
void sampleInRounds(Contest& contest, Random& random)
{
    constexpr double roundsWorthMs = 10'000;
    Ledger& ledger = contest.ledger;
    const std::vector<Belief> working = ledger.estimates().working;
    double roundMs = 0;
    for (const Belief& belief : working)
        roundMs += std::min(std::exp(belief.value), 4 * ledger.repeatMs());
    const auto rounds = static_cast<std::size_t>(std::clamp(roundsWorthMs / roundMs, 5.0, 31.0));
    // Nobody needs to know exactly how slow a clear loser is.
    const auto samplesFor = [&](const Belief& belief) -> std::size_t {
        const double slowdown = std::exp(belief.value - working.front().value);
        return slowdown < 4 ? rounds : slowdown < 30 ? 3 : 1;
    };
    const double reserve = finishingReserve(ledger, contest.standing().gain());
    for (std::size_t round = 2; round <= rounds; ++round) {
        std::vector<Configuration> due;
        for (const Belief& belief : working) {
            const Trial& trial = ledger.trial(belief.trial);
            if (trial.status == Status::Ok && trial.timesMs().size() < std::min(round, samplesFor(belief)))
                due.push_back(trial.configuration);
        }
        random.shuffle(due);
        ledger.expect(outlook(ledger, 0, reserve, real(due.size() * (rounds + 1 - round))));
        while (!due.empty()) {
            const auto count = std::min(due.size(), ledger.batchSize(ledger.repeatMs(), walkBatch, 4 * walkBatch));
            const std::vector batch(due.end() - static_cast<std::ptrdiff_t>(count), due.end());
            due.resize(due.size() - count);
            if (!ledger.affords({0, real(count) + reserve}) || !ledger.launch(batch, Phase::Explore))
                return;
        }
    }
}

} // namespace

void explore(Contest& contest, const std::vector<Configuration>& hints)
{
    Ledger& ledger = contest.ledger;
    const RunInfo& info = ledger.info();
    if (!contest.guide)
        return;
    tryHints(contest, hints);
    const bool toBudget = exploresToBudget(info);
    Anchors anchors;
    std::size_t dullProposals = 0;
    const bool racesAcl = !toBudget && !hasParameters(*info.space) && volume(info.rules.gws) > 1;
    const auto aclSizes =
        racesAcl ? listLocalSizes(info.rules, {.mode = Mode::Normal}).legal : std::vector<Configuration>();
    while (true) {
        if (racesAcl)
            ledger.allowLaunches(allowedLaunches(ledger, aclSizes));
        const double tried = real(ledger.run().trials().size());
        const double freshMs = ledger.traits().exact ? 0 : ledger.freshMs();
        const double tripLaunches = ledger.launchesInRoundTrip(freshMs);
        const double most =
            toBudget ? HUGE_VAL : usualConfigurations(info, freshMs * (1 + std::min(tripLaunches / 2, 5.0)));
        const Contest::Standing standing = contest.standing();
        const double reserve = finishingReserve(ledger, standing.gain());
        const Work rest = outlook(ledger, std::min(most, real(info.space->size()) + 1) - tried, reserve);
        ledger.expect(rest);

        const std::size_t wanted = explorationBatch(ledger, tried, rest.fresh);
        const std::size_t count = affordable(
            ledger, static_cast<std::size_t>(std::clamp(std::ceil(most - tried), 0.0, real(wanted))), reserve);
        // The last few of the usual number are not worth a round trip of their own.
        const bool isRemnant = racesAcl && tried >= 2 * openingTrials &&
                               real(count) < std::min(0.6 * tripLaunches, openingTrials) &&
                               real(count) >= rest.fresh - 1;
        if (count == 0 || isRemnant)
            return;
        Guide::Proposal proposal = contest.guide->propose(count, ledger.isRemote() && racesAcl ? slowestInBatch : 0);
        std::vector<Configuration>& batch = proposal.configurations;
        dullProposals = isDull(proposal, standing.gain(), freshMs, tripLaunches) ? dullProposals + count : 0;
        const double least = info.budget.maxConfigs ? HUGE_VAL : toBudget ? 500 : std::max(16.0, 0.4 * most);
        // Where time is short, one launch of a size that is bound to be slow costs as much as many good ones.
        const bool wasteful = racesAcl && ledger.launchBudget() < 150 && proposal.speed < 0.7 && proposal.gain < 0.002;
        if (batch.empty() || (dullProposals >= 4 && tried >= least) || (wasteful && tried >= 4))
            return;
        anchors.addTo(batch, contest, standing, reserve);
        if (!ledger.launch(batch, Phase::Explore))
            return;
    }
}

void walk(Contest& contest)
{
    Ledger& ledger = contest.ledger;
    const RunInfo& info = ledger.info();
    const Space& space = *info.space;
    Random random(info.seed);
    std::vector<std::size_t> order(space.size());
    std::iota(order.begin(), order.end(), 0U);
    if (info.mode == Mode::Full)
        random.shuffle(order);

    double reserve = finishingReserve(ledger, {});
    for (std::size_t next = 0; next < order.size();) {
        const double untried = real(order.size() - next);
        const bool inRounds = info.mode == Mode::Full && !ledger.traits().exact;
        ledger.expect({std::min(untried, ledger.launchesLeft()), reserve + (inRounds ? 4 * real(order.size()) : 0)});
        // The first batches are small, because nothing is known yet of what a launch costs.
        const std::size_t usual = std::clamp<std::size_t>(next, 4, walkBatch);
        const std::size_t count = affordable(ledger, ledger.batchSize(ledger.freshMs(), usual, 4 * walkBatch), reserve);
        std::vector<Configuration> batch;
        for (; next < order.size(); ++next) {
            Configuration candidate = space.configuration(order[next]);
            if (ledger.find(candidate) != nullptr)
                continue;
            if (batch.size() == count)
                break;
            batch.push_back(std::move(candidate));
        }
        // The baseline among the candidates shows any drift.
        if (batch.size() >= 16 && !ledger.traits().exact && ledger.affords({0, real(batch.size()) + reserve + 1}))
            batch.push_back(contest.baseline);
        if ((count == 0 && next < order.size()) || !ledger.launch(batch, Phase::Explore)) {
            if (!ledger.stopped())
                contest.warn(formatText("the budget ran out before all {} candidates were tried; mode auto makes "
                                        "better use of a small budget",
                                        space.size()));
            return;
        }
    }
    if (info.mode == Mode::Full && !ledger.traits().exact)
        sampleInRounds(contest, random);
}

} // namespace ndtune
