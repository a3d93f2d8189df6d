#include "engine/search/contest.h"
#include "engine/search/effort.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::size_t maxContenders = 96;

/// The knowledge gradient: what one more launch is expected to add to the final choice. It looks a few launches
/// ahead, since a single one seldom changes the order.
double worthOfLaunch(const Belief& belief, double toBeat, double noise)
{
    constexpr double ahead = 3;
    const double shift = belief.variance / std::sqrt(belief.variance + noise / ahead);
    return expectedExcess(-std::abs(belief.value - toBeat), shift) / ahead;
}

} // namespace

void refine(Contest& contest)
{
    Ledger& ledger = contest.ledger;
    while (true) {
        const auto done = static_cast<double>(ledger.launchesIn(Phase::Refine));
        const double most = maxRefinements(ledger);
        if (done >= most)
            return;
        Contest::Standing standing = contest.standing();
        auto& contenders = standing.challengers;
        const double reserve = confirmationReserve(ledger, standing.gain());
        if (contenders.size() < 2 || !standing.baseline)
            return;
        contenders.resize(std::min(contenders.size(), maxContenders));
        ledger.expect({0, std::min((most - done) / 2 + maxPairs(ledger), ledger.launchesLeft())});

        // Which challenger is best matters only if it may beat the baseline.
        const double bar = standing.baseline->value + 2 * std::sqrt(standing.baseline->variance);
        const double noise = std::pow(ledger.estimates().deviation, 2);
        const double room = std::min(most - done, ledger.launchesLeft() - reserve);
        const std::size_t count =
            ledger.batchSize(ledger.repeatMs(), static_cast<std::size_t>(std::clamp(room / 12, 1.0, 8.0)),
                             static_cast<std::size_t>(std::max(ledger.isRemote() ? most / 2 : room / 6, 1.0)));
        // Until the noise is known, nobody can say that a launch is not worth making.
        const bool knowsNoise = ledger.estimates().noise.degrees >= 6.0 || done >= most / 2 || ledger.isRemote();
        const double leastWorth = knowsNoise ? worthwhileGain(ledger.repeatMs()) * 0.5 : 1e-12;
        std::vector<Configuration> batch;
        double batchWorth = 0;
        while (batch.size() < count && static_cast<double>(batch.size()) < room &&
               ledger.affords({0, static_cast<double>(batch.size()) + 1 + reserve})) {
            Belief* chosen = nullptr;
            double highest = leastWorth;
            for (Belief& contender : contenders) {
                const double rival = contenders[&contender == contenders.data() ? 1 : 0].value;
                if (const double worth = worthOfLaunch(contender, std::min(rival, bar), noise); worth > highest) {
                    highest = worth;
                    chosen = &contender;
                }
            }
            if (chosen == nullptr)
                break;
            batchWorth += highest;
            chosen->variance = 1 / (1 / chosen->variance + 1 / noise);
            batch.push_back(ledger.trial(chosen->trial).configuration);
        }
        // A batch must also be worth its round trip.
        const double trip = ledger.launchesInRoundTrip(ledger.repeatMs());
        const bool repays = batchWorth >= 12 * leastWorth * trip && room >= std::min(trip, 12.0);
        if (batch.empty() || !repays || !ledger.launch(batch, Phase::Refine))
            return;
    }
}

} // namespace ndtune
