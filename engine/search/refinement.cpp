#include "engine/search/searchstate.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Of a long list, those further down cannot win.
constexpr std::size_t maxContenders = 96;
/// A single launch seldom changes the order, so its worth is judged as one of this many.
constexpr double launchesAhead = 3;
/// The launches go in about this many batches. Smaller ones cost more thinking and choose no better.
constexpr double refinementBatches = 8;
/// With fewer degrees of freedom the noise is not known well enough to call a launch needless.
constexpr double degreesToKnowNoise = 6;

/// Even then, this is what a contender without any chance is worth.
constexpr double negligibleWorth = 1e-12;

/// A repeat needs no build and no thinking, and also counts as a check, so a smaller gain pays for it.
constexpr double shareOfWorthwhileGain = 0.1;

/// The knowledge gradient: what one more launch is expected to add to the final choice.
double worthOfLaunch(const LogTimeEstimate& time, double toBeat, double noise)
{
    const double shift = time.variance / std::sqrt(time.variance + noise / launchesAhead);
    return expectedExcess(-std::abs(time.value - toBeat), shift) / launchesAhead;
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
        if (contenders.size() < 2 || !ranking.baseline)
            return;
        contenders.resize(std::min(contenders.size(), maxContenders));
        const Work reserve = confirmationReserve(device, ranking.gain());
        const double room = std::max(std::min(most - done, device.launchesLeft() - reserve.launches()), 0.0);
        device.expect(reserve + Work{.repeats = room / 2});

        // Which challenger is best matters only if it may beat the baseline.
        const double bar = ranking.baseline->value + 2 * std::sqrt(ranking.baseline->variance);
        const double noise = std::pow(device.estimates().deviation, 2);
        const std::size_t count =
            device.batchSize(device.repeatMs(), static_cast<std::size_t>(std::ceil(room / refinementBatches)),
                             device.isRemote() ? static_cast<std::size_t>(room) : 0);
        const bool knowsNoise =
            device.estimates().noise.degrees >= degreesToKnowNoise || done >= most / 2 || device.isRemote();
        const double leastWorth =
            knowsNoise ? worthwhileGain(device.repeatMs()) * shareOfWorthwhileGain : negligibleWorth;
        std::vector<Configuration> batch;
        double batchWorth = 0;
        while (batch.size() < count && static_cast<double>(batch.size()) < room &&
               device.affords(reserve + Work{.repeats = static_cast<double>(batch.size()) + 1})) {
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
        // A batch must also be clearly worth its round trip.
        const double trip = device.launchesInRoundTrip(device.repeatMs());
        if (batch.empty() || batchWorth < 2 * worthwhileGain(device.repeatMs()) * trip ||
            !device.launch(batch, Phase::Refine))
            return;
    }
}

} // namespace ndtune
