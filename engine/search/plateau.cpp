#include "engine/search/plateau.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// A configuration is slower than the rest once this many launches have all been so. Fewer may be outliers, but
/// not in over a quarter of the trials.
constexpr std::size_t launchesToBeSlower = 3;
/// By this many standard deviations of one launch.
constexpr double deviationsToBeSlower = 4;

double middleOf(const Estimates& estimates)
{
    return estimates.working[(estimates.working.size() - 1) / 2].value;
}

/// The trials whose every launch was clearly slower than the median trial, the least slow first.
std::vector<const Trial*> slowTrials(BudgetedExecutor& device)
{
    const Estimates& estimates = device.estimates();
    std::vector<const Trial*> slow;
    for (const LogTimeEstimate& time : estimates.working) {
        const Trial& trial = device.trial(time.trial);
        if (std::min(time.value, std::log(std::ranges::min(trial.timesMs()))) >
            middleOf(estimates) + deviationsToBeSlower * estimates.deviation)
            slow.push_back(&trial);
    }
    return slow;
}

} // namespace

bool isPlateau(BudgetedExecutor& device)
{
    const std::vector<const Trial*> slow = slowTrials(device);
    const auto isProven = [&device](const Trial* trial) {
        return trial->timesMs().size() >= launchesToBeSlower ||
               std::log(trial->medianMs()) > middleOf(device.estimates()) + largestDisturbance;
    };
    return device.failures() == 0 && 4 * slow.size() <= device.run().trials().size() &&
           std::ranges::none_of(slow, isProven);
}

std::optional<Configuration> nextOnPlateau(BudgetedExecutor& device, Random& random)
{
    const Space& space = *device.info().space;
    const std::size_t start = random.below(space.size());
    for (std::size_t step = 0; step < space.size(); ++step) {
        Configuration next = space.configuration((start + step) % space.size());
        if (device.find(next) != nullptr)
            continue;
        const std::vector<const Trial*> slow = slowTrials(device);
        return slow.empty() ? next : slow.back()->configuration;
    }
    return std::nullopt;
}

} // namespace ndtune
