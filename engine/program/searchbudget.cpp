#include "engine/program/searchbudget.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {

namespace {

constexpr double usualBudgetSeconds = 30;
/// Without a budget, each search gets at least this on average, which lets it try rewrites.
constexpr double usualSearchSeconds = 4;
constexpr double longestBudgetSeconds = 600;
/// A search needs about this many launches to find a winner and confirm it.
constexpr double launchesOfSearch = 40;
/// Building the kernel and checking its baseline take most of this.
constexpr double shortestSearchSeconds = 0.5;
/// What any launch costs a GPU, whatever the kernel does.
constexpr double launchFloorMs = 0.005;

/// Further seconds of search find less and less, so the weight grows more slowly than the time to be saved.
double searchWeight(const KernelSample& sample)
{
    const double savableShare = std::max(0.1, 1 - launchFloorMs / std::max(sample.launchMs, launchFloorMs));
    return std::pow(sample.coveredMs * savableShare, 0.75);
}

} // namespace

SearchBudget::SearchBudget(std::optional<double> seconds, const std::vector<KernelSample>& samples)
{
    double neededSeconds = 0;
    for (const KernelSample& sample : samples) {
        if (sample.role != KernelSample::Role::Tune)
            continue;
        m_weightLeft += searchWeight(sample);
        neededSeconds += std::max(usualSearchSeconds, launchesOfSearch * sample.launchMs / 1000);
    }
    m_secondsLeft = seconds.value_or(std::clamp(neededSeconds, usualBudgetSeconds, longestBudgetSeconds));
}

std::optional<double> SearchBudget::take(const KernelSample& sample)
{
    const double weight = searchWeight(sample);
    const double share = weight < m_weightLeft ? weight / m_weightLeft : 1;
    m_weightLeft -= sample.role == KernelSample::Role::Tune ? weight : 0;
    if (!std::exchange(m_isFirst, false) && m_secondsLeft < shortestSearchSeconds)
        return std::nullopt;
    // One search that can finish is worth more than two that cannot.
    const double least = std::max(2 * shortestSearchSeconds, launchesOfSearch / 2 * sample.launchMs / 1000);
    return std::min(m_secondsLeft, std::max(m_secondsLeft * share, least));
}

} // namespace ndtune
