#include "engine/base/format.h"
#include "engine/search/contest.h"
#include "engine/search/effort.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ndtune {

namespace {

constexpr std::size_t maxHints = 6;
constexpr std::size_t walkBatch = 64;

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

/// A leader to launch again among new configurations. That shows the noise and any drift as the search goes.
std::optional<Configuration> anchor(Contest& contest, const Contest::Standing& standing)
{
    if (contest.ledger.traits().exact || standing.challengers.empty())
        return std::nullopt;
    return contest.ledger.trial(standing.challengers.front().trial).configuration;
}

void tryHints(Contest& contest, const std::vector<Configuration>& hints)
{
    Ledger& ledger = contest.ledger;
    std::vector<Configuration> batch;
    for (const Configuration& hint : hints) {
        if (ledger.info().space->find(hint) && ledger.find(hint) == nullptr && std::ranges::count(batch, hint) == 0)
            batch.push_back(hint);
    }
    batch.resize(affordable(ledger, std::min(batch.size(), maxHints), finishingReserve(ledger, 0)));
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
    const bool toBudget = exploresToBudget(info) && !(info.budget.maxLaunches > 100'000U);
    std::size_t sinceAnchor = 0;
    std::size_t dullProposals = 0;
    while (true) {
        const double tried = real(ledger.run().trials().size());
        const double freshMs = ledger.traits().exact ? 0 : ledger.freshMs();
        const double most = toBudget ? HUGE_VAL : usualConfigurations(info, freshMs);
        const Contest::Standing standing = contest.standing();
        const double reserve = finishingReserve(ledger, standing.gain());
        const Work rest = outlook(ledger, std::min(most, real(info.space->size()) + 1) - tried, reserve);
        ledger.expect(rest);

        // Larger batches hide a round trip and fill the build slots, but the model learns less from each launch.
        const double planned = tried + rest.fresh;
        const auto largest = static_cast<std::size_t>(planned / (ledger.traits().roundTripMs > 2 ? 3 : 16));
        const bool builds = ledger.run().overheads().buildMs > 0 && hasParameters(*info.space);
        const std::size_t slots = builds ? std::min<std::size_t>(ledger.traits().buildSlots, 2 + largest * 2) : 1;
        const auto wanted = std::min(real(ledger.batchSize(ledger.freshMs(), slots, std::min(largest, walkBatch))),
                                     std::max(0.0, std::ceil(most - tried)));
        const std::size_t count = affordable(ledger, static_cast<std::size_t>(wanted), reserve);
        if (count == 0)
            return;
        auto [batch, gain] = contest.guide->propose(count);
        dullProposals = gain < worthwhileGain(freshMs) ? dullProposals + count : 0;
        if (batch.empty() || (!toBudget && dullProposals >= 4 && tried >= std::max(16.0, most * 0.4)))
            return;

        sinceAnchor += batch.size();
        if (const auto leader = anchor(contest, standing);
            leader && real(sinceAnchor) >= 8.0 && ledger.affords({real(batch.size()), reserve + 1})) {
            batch.push_back(*leader);
            sinceAnchor = 0;
        }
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

    double reserve = finishingReserve(ledger, 0);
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
