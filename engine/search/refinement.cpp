#include "engine/search/effort.h"
#include "engine/search/searchstate.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::size_t maxContenders = 96;

/// The knowledge gradient: what one more launch is expected to add to the final choice. It looks a few launches
/// ahead, since a single one seldom changes the order.
double worthOfLaunch(const LogTimeEstimate& time, double toBeat, double noise)
{
    constexpr double ahead = 3;
    const double shift = time.variance / std::sqrt(time.variance + noise / ahead);
    return expectedExcess(-std::abs(time.value - toBeat), shift) / ahead;
}

} // namespace

void refine(SearchState& state)
{
    BudgetedExecutor& device = state.device;
    while (true) {
        const auto done = static_cast<double>(device.launchesIn(Phase::Refine));
        const double most = maxRefinements(device);
        if (done >= most)
            return;
        SearchState::Ranking ranking = state.ranking();
        auto& contenders = ranking.challengers;
        const double reserve = confirmationReserve(device, ranking.gain());
        if (contenders.size() < 2 || !ranking.baseline)
            return;
        contenders.resize(std::min(contenders.size(), maxContenders));
        device.expect({0, std::min((most - done) / 2 + maxPairs(device), device.launchesLeft())});

        // Which challenger is best matters only if it may beat the baseline.
        const double bar = ranking.baseline->value + 2 * std::sqrt(ranking.baseline->variance);
        const double noise = std::pow(device.estimates().deviation, 2);
        const double room = std::min(most - done, device.launchesLeft() - reserve);
        const std::size_t count =
            device.batchSize(device.repeatMs(), static_cast<std::size_t>(std::clamp(room / 12, 1.0, 8.0)),
                             static_cast<std::size_t>(std::max(device.isRemote() ? most / 2 : room / 6, 1.0)));
        // Until the noise is known, nobody can say that a launch is not worth making.
        const bool knowsNoise = device.estimates().noise.degrees >= 6.0 || done >= most / 2 || device.isRemote();
        const double leastWorth = knowsNoise ? worthwhileGain(device.repeatMs()) * 0.5 : 1e-12;
        std::vector<Configuration> batch;
        double batchWorth = 0;
        while (batch.size() < count && static_cast<double>(batch.size()) < room &&
               device.affords({0, static_cast<double>(batch.size()) + 1 + reserve})) {
            LogTimeEstimate* chosen = nullptr;
            double highest = leastWorth;
            for (LogTimeEstimate& contender : contenders) {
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
            batch.push_back(device.trial(chosen->trial).configuration);
        }
        // A batch must also be worth its round trip.
        const double trip = device.launchesInRoundTrip(device.repeatMs());
        const bool repays = batchWorth >= 12 * leastWorth * trip && room >= std::min(trip, 12.0);
        if (batch.empty() || !repays || !device.launch(batch, Phase::Refine))
            return;
    }
}

} // namespace ndtune
