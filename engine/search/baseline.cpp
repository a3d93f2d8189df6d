#include "engine/base/format.h"
#include "engine/search/effort.h"
#include "engine/search/random.h"
#include "engine/search/searchstate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace ndtune {

namespace {

/// When so many configurations have failed and none has worked, the fault is taken to be in the source.
constexpr std::size_t maxOpeningFailures = 32;
/// The next few parameter values in order are the closest to what the user asked for.
constexpr std::size_t openingsInOrder = 4;
/// Group sizes to try in place of one that cannot run: a usual one first, and then ever further from it.
constexpr std::array<double, 6> fallbackVolumes{64, 16, 256, 4, 1024, 1};

std::string failureOf(const Trial& trial)
{
    return formatText("{} failed ({}){}", toString(trial.configuration), toString(trial.status),
                      trial.detail.empty() ? "" : ": " + trial.detail);
}

/// Where the first parameter values fail, others may still work.
void findWorkingParameters(BudgetedExecutor& device)
{
    const RunInfo& info = device.info();
    const Space& space = *info.space;
    Random random(info.seed);
    for (std::size_t attempt = 0; attempt < maxOpeningFailures * maxOpeningFailures; ++attempt) {
        if (device.reference() != nullptr || device.run().trials().size() >= maxOpeningFailures)
            return;
        const bool inOrder = attempt < openingsInOrder || space.size() <= maxOpeningFailures;
        const Configuration next = space.configuration(inOrder ? attempt % space.size() : random.below(space.size()));
        if (device.find(next) == nullptr && !device.launch({next}, Phase::WarmUp))
            return;
    }
}

/// A local size may be too large for the kernel's private or local memory, where another still works.
void findWorkingSize(BudgetedExecutor& device)
{
    const Space& space = *device.info().space;
    std::vector<Configuration> sizes;
    for (std::size_t point = 0; point < space.size(); ++point)
        sizes.push_back(space.configuration(point));
    for (const double wanted : fallbackVolumes) {
        const auto nearest = std::ranges::min_element(sizes, {}, [wanted](const Configuration& size) {
            return std::tuple(std::abs(std::log(static_cast<double>(volume(size.lws)) / wanted)), std::abs(size.wbsm),
                              size.lws[2], std::max(size.lws[0], size.lws[1]));
        });
        if (nearest == sizes.end() || device.reference() != nullptr)
            return;
        if (device.find(*nearest) == nullptr && !device.launch({*nearest}, Phase::WarmUp))
            return;
    }
}

} // namespace

std::optional<std::string> establishBaseline(SearchState& state)
{
    BudgetedExecutor& device = state.device;
    const RunInfo& info = device.info();
    const bool exact = device.traits().exact;
    if (device.find(info.origin) == nullptr) {
        // The second launch normally waits for the first, so that a kernel which hangs costs only one timeout.
        device.launch(std::vector(device.isRemote() && !exact ? 2 : 1, info.origin), Phase::Explore, true);
        if (device.find(info.origin) == nullptr)
            return std::nullopt;
    }
    if (device.reference() == nullptr && hasParameters(*info.space))
        findWorkingParameters(device);
    // No local size helps a program that does not build, and each try of a kernel that hangs costs a timeout.
    else if (const Status status = device.find(info.origin)->status;
             device.reference() == nullptr && status != Status::BuildError && status != Status::Timeout)
        findWorkingSize(device);
    if (device.reference() == nullptr) {
        const std::size_t others = device.run().trials().size() - 1;
        return "the baseline " + failureOf(*device.find(info.origin)) +
               (others > 0 ? formatText("\nThe {} other configurations that were tried failed too.", others) : "");
    }

    const Configuration origin = device.reference()->configuration;
    // A time budget of a few launches cannot spare this one. The confirmation checks the baseline against itself too.
    const bool canSpare = device.millisecondsLeft() > shortBudget * device.repeatMs() || device.isRecorded();
    if (!exact && canSpare && device.find(origin)->status == Status::Ok && device.find(origin)->samples.size() < 2)
        device.launch({origin}, Phase::Explore, true);
    if (const Trial& trial = *device.find(origin); trial.status == Status::Wrong) {
        return formatText("the baseline {}disagrees with itself: two launches on the same input gave different output "
                          "({}). If that is expected, as with floating-point atomics, give the buffer a tolerance, or "
                          "check = false. If not, look for a race or a read of memory that was never written.",
                          origin == Configuration{} ? "" : toString(origin) + " ", trial.detail);
    } else if (trial.status != Status::Ok) {
        return "the baseline " + failureOf(trial);
    }

    if (device.find(info.baseline) == nullptr)
        device.launch({info.baseline}, Phase::Explore);
    if (const Trial* wanted = device.find(state.baseline); wanted != nullptr && wanted->status != Status::Ok) {
        state.warn(formatText("{} {}; the baseline is {} instead",
                              info.baseline != info.origin     ? "the table's row"
                              : info.origin == Configuration{} ? "the driver's choice"
                                                               : "the first configuration",
                              failureOf(*wanted), toString(origin)));
        state.baseline = origin;
    }
    return std::nullopt;
}

void forecastBudget(SearchState& state)
{
    BudgetedExecutor& device = state.device;
    const Budget& budget = device.info().budget;
    const double launches = device.plannedLaunches();
    if (device.traits().exact || device.stopped() || device.info().space->size() == 0 || launches >= usualLaunches)
        return;
    const std::size_t candidates = device.affordable(
        std::min(static_cast<std::size_t>(launches), device.info().space->size()), confirmationReserve(device, {}));
    const bool byTime = launches < static_cast<double>(budget.maxLaunches.value_or(UINT64_MAX));
    const std::string spent = byTime ? formatText("a launch takes {}, so a budget of {:g} s",
                                                  formatMilliseconds(device.repeatMs()), *budget.maxSeconds)
                                     : formatText("a budget of {} launch{}", launches, launches == 1 ? "" : "es");
    const std::string bought =
        formatText("{} buys about {} candidate{} and a confirmation", spent, candidates, candidates == 1 ? "" : "s");
    if (launches >= shortBudget)
        return state.note("  " + bought);
    state.warn(formatText(
        "{}. A good search takes about {}",
        candidates == 0 ? spent + " may be too small to try a candidate and confirm it" : bought + " of a large gain",
        byTime ? formatMilliseconds(enoughLaunches * device.repeatMs()) : formatText("{} launches", enoughLaunches)));
}

} // namespace ndtune
