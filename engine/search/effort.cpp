#include "engine/search/effort.h"

#include "engine/measure/pairedtest.h"
#include "engine/search/groupcosts.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Up to this cost a launch is free for all practical purposes: a whole search takes a twentieth of a second.
constexpr double cheapLaunchMs = 0.5;
/// What a user will hardly notice being spent on one more step of a search.
constexpr double unnoticedMs = 500;
/// The fewest launches, or configurations, that reliably find a good local size.
constexpr double fewestForLocalSizes = 24;

/// How hard it is to tell two times apart: about 0.01 on a quiet GPU, and 0.2 on a busy CPU.
double noiseLevel(BudgetedExecutor& device)
{
    return device.estimates().deviation + device.estimates().outlierRate / 2;
}

/// By how much noise stretches a search: not at all up to `quiet`, and at most eightfold.
double noiseFactor(BudgetedExecutor& device, double quiet)
{
    constexpr double largest = 8;
    return std::clamp(noiseLevel(device) / quiet, 1.0, largest);
}

/// The noise level of a GPU with nothing else to do.
constexpr double quietGpu = 0.025;
/// Above this even a GPU needs a longer search. A CPU needs one sooner, because the model fits it less well.
constexpr double noisyGpu = 0.1;

/// The pairs that nearly always confirm a gain of that size, up to `most`.
double pairsToConfirm(BudgetedExecutor& device, const ExpectedGain& gain, double most)
{
    // Two standard errors show a gain. The plan allows for bad luck and for a hopeful estimate.
    constexpr double errorsToShow = 2;
    constexpr double errorsToPlan = 5;
    const auto pairsFor = [&](double errors) {
        return std::ceil(2 * std::pow(errors * noiseLevel(device) / std::max(gain.value, leastGain), 2));
    };
    // A gain that cannot be shown is no reason to stop looking for a larger one, which one pair would show.
    const double needed = pairsFor(errorsToShow) > most ? 1 : pairsFor(errorsToPlan);
    // Spare pairs replace those that an outlier spoils: one for every ten launches, up to four.
    const double spare = std::floor(std::min(device.plannedLaunches(), enoughLaunches) / 10);
    return std::min(needed + std::max(spare, 1.0), most);
}

} // namespace

bool hasParameters(const Space& space)
{
    return space.size() > 0 && !space.configuration(0).parameters.empty();
}

bool exploresToBudget(const RunInfo& info)
{
    return info.budget.maxLaunches || info.budget.maxConfigs || (info.budget.maxSeconds && hasParameters(*info.space));
}

double usualConfigurations(const RunInfo& info, double freshMs)
{
    constexpr double whenCheap = 100;
    // Each tenfold cost takes away a third.
    const double costFactor = std::min(1.0, std::pow(2.0 / 3, std::log10(freshMs / cheapLaunchMs)));
    const double usual = std::max(fewestForLocalSizes, whenCheap * costFactor);
    if (!hasParameters(*info.space))
        return usual;
    // On the recorded spaces of parameters, 200 configurations reach 99.8% of the optimum.
    constexpr double fewestForParameters = 16;
    constexpr double mostForParameters = 200;
    const double bySize = std::min(4 + 2 * std::sqrt(static_cast<double>(info.space->size())), mostForParameters);
    return std::max(freshMs < 10 * cheapLaunchMs ? usual : fewestForParameters, bySize);
}

bool limitToAclDuration(const BudgetedExecutor& device)
{
    // Below a millisecond a launch, neither search is long enough to matter.
    const RunInfo& info = device.info();
    return info.device.type == "GPU" && device.fastestMs() >= 1 && !exploresToBudget(info) &&
           !hasParameters(*info.space);
}

double allowedLaunches(BudgetedExecutor& device, double aclCost)
{
    const double byNoise = noiseFactor(device, isCpu(device.info().device) ? noisyGpu / 2 : noisyGpu);
    const double usual = std::floor(usualLaunches * byNoise);
    if (!limitToAclDuration(device) || noiseLevel(device) > quietGpu)
        return usual;
    // A margin, since `aclCost` is an estimate.
    constexpr double shareOfAcl = 0.7;
    const double quickerThanAcl = shareOfAcl * aclCost * device.fastestMs() / device.freshMs();
    return std::floor(std::clamp(quickerThanAcl, fewestForLocalSizes, usual));
}

double worthwhileGain(double launchMs)
{
    // 0.01% for a cheap launch, rising with the square root of its cost to 0.1% from 50 ms on.
    constexpr double whenCheap = 1e-4;
    constexpr double whenCostly = 1e-3;
    return std::clamp(whenCheap * std::sqrt(launchMs / cheapLaunchMs), whenCheap, whenCostly);
}

double maxRefinements(BudgetedExecutor& device)
{
    constexpr double whenQuiet = 40;
    constexpr double whenCostly = 2;
    if (device.traits().exact)
        return 0;
    // It takes a quarter of a second on a quiet device, or as long as two more configurations would.
    const double byCost =
        std::max(unnoticedMs / 2 * noiseFactor(device, quietGpu), 2 * device.freshMs()) / device.repeatMs();
    return std::floor(std::clamp(byCost, whenCostly, whenQuiet * noiseFactor(device, quietGpu)));
}

double maxPairs(BudgetedExecutor& device)
{
    // The most pairs resolve a gain of half the noise, and the fewest a gain as large as the noise.
    constexpr double whenQuiet = 16;
    constexpr double whenNoisy = 96;
    constexpr double whenCostly = 8;
    if (device.traits().exact)
        return 0;
    const double pairs = std::clamp(unnoticedMs / device.repeatMs(), whenCostly,
                                    std::min(whenQuiet * noiseFactor(device, quietGpu), whenNoisy));
    return 2 * std::round(pairs / 2);
}

double wantedChecks(const BudgetedExecutor& device)
{
    // These miss a kernel that is wrong one time in four in 0.1% of searches.
    constexpr double whenCheap = 24;
    const double affordable = limitToAclDuration(device) ? 0 : unnoticedMs / device.repeatMs();
    return device.traits().exact ? 0 : std::floor(std::clamp(affordable, fewestChecks, whenCheap));
}

double plannedChecks(const BudgetedExecutor& device)
{
    // From a budget of 40 on, this is all that a winner needs.
    constexpr double share = 0.28;
    return device.isRecorded() ? 0 : std::min(fewestChecks, std::floor(device.plannedLaunches() * share));
}

Work confirmationReserve(BudgetedExecutor& device, const ExpectedGain& gain)
{
    if (device.traits().exact)
        return {};
    // However noisy the device, most of a budget must go to finding something worth confirming.
    // Without a budget the confirmation may take more than was kept for it.
    const double shareForPairs = device.info().budget == Budget{} ? 0.15 : 0.5;
    const double most = std::clamp(std::floor(device.plannedLaunches() * shareForPairs / 2), 1.0, maxPairs(device));
    const double pairs = pairsToConfirm(device, gain, most);
    // The launch that found the challenger was checked too.
    const double checks = plannedChecks(device) - 1;
    return {.repeats = std::max(pairs, checks), .baselines = pairs};
}

Work finishingReserve(BudgetedExecutor& device, const ExpectedGain& gain)
{
    // The first launches are better spent on new candidates, and later ones soon run out of good ones.
    constexpr double shareOfLaterLaunches = 0.4;
    const double later = std::max(device.plannedLaunches() - fewestForLocalSizes, 0.0);
    const double refinements = std::floor(std::min(maxRefinements(device), later * shareOfLaterLaunches));
    Work reserve = confirmationReserve(device, gain);
    // Refinement mostly launches the leader, which counts towards its checks.
    reserve.repeats = std::max(reserve.repeats + refinements / 2, reserve.baselines + refinements);
    return reserve;
}

} // namespace ndtune
