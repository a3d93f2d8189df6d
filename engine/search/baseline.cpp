#include "engine/base/format.h"
#include "engine/search/effort.h"
#include "engine/search/random.h"
#include "engine/search/searchstate.h"

#include <algorithm>

namespace ndtune {

namespace {

/// When so many configurations have failed and none has worked, the fault is taken to be in the source.
constexpr std::size_t maxOpeningFailures = 32;

std::string failureOf(const Trial& trial)
{
    return formatText("{} failed ({}){}", toString(trial.configuration), toString(trial.status),
                      trial.detail.empty() ? "" : ": " + trial.detail);
}

/// Where the first parameter values fail, others may still work.
void findWorkingConfiguration(BudgetedExecutor& device)
{
    const RunInfo& info = device.info();
    const Space& space = *info.space;
    Random random(info.seed);
    for (std::size_t attempt = 0; attempt < 8 * maxOpeningFailures; ++attempt) {
        if (device.reference() != nullptr || device.run().trials().size() >= maxOpeningFailures)
            return;
        // The next few in order are the closest to what the user asked for.
        const bool inOrder = attempt < 4 || space.size() <= maxOpeningFailures;
        const Configuration next = space.configuration(inOrder ? attempt % space.size() : random.below(space.size()));
        if (device.find(next) == nullptr && !device.launch({next}, Phase::WarmUp))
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
        // The second launch normally waits for the first, lest a kernel that hangs do so twice.
        device.launch(std::vector(device.isRemote() && !exact ? 2 : 1, info.origin), Phase::Explore, 2);
        if (device.find(info.origin) == nullptr)
            return std::nullopt;
    }
    if (device.reference() == nullptr && hasParameters(*info.space))
        findWorkingConfiguration(device);
    if (device.reference() == nullptr) {
        const std::size_t others = device.run().trials().size() - 1;
        return "the baseline " + failureOf(*device.find(info.origin)) +
               (others > 0 ? formatText("\nThe {} other configurations that were tried failed too.", others) : "");
    }

    const Configuration origin = device.reference()->configuration;
    if (!exact && device.find(origin)->status == Status::Ok && device.find(origin)->samples.size() < 2)
        device.launch({origin}, Phase::Explore, 1);
    if (const Trial& trial = *device.find(origin); trial.status == Status::Wrong) {
        return formatText("the baseline {} disagrees with itself: two launches on the same input gave different output "
                          "({}). If that is expected, as with floating-point atomics, give the buffer a tolerance, or "
                          "check = false. If not, look for a race or a read of memory that was never written.",
                          toString(origin), trial.detail);
    } else if (trial.status != Status::Ok) {
        return "the baseline " + failureOf(trial);
    }

    if (device.find(info.baseline) == nullptr)
        device.launch({info.baseline}, Phase::Explore);
    if (const Trial* wanted = device.find(state.baseline); wanted != nullptr && wanted->status != Status::Ok) {
        state.warn(formatText("{} {}; the baseline is {} instead",
                              info.baseline == info.origin ? "the first configuration" : "the table's row",
                              failureOf(*wanted), toString(origin)));
        state.baseline = origin;
    }
    return std::nullopt;
}

} // namespace ndtune
