#include "engine/base/format.h"
#include "engine/search/contest.h"
#include "engine/search/effort.h"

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
void findWorkingConfiguration(Ledger& ledger)
{
    const RunInfo& info = ledger.info();
    const Space& space = *info.space;
    Random random(info.seed);
    for (std::size_t attempt = 0; attempt < 8 * maxOpeningFailures; ++attempt) {
        if (ledger.reference() != nullptr || ledger.run().trials().size() >= maxOpeningFailures)
            return;
        // The next few in order are the closest to what the user asked for.
        const bool inOrder = attempt < 4 || space.size() <= maxOpeningFailures;
        const Configuration next = space.configuration(inOrder ? attempt % space.size() : random.below(space.size()));
        if (ledger.find(next) == nullptr && !ledger.launch({next}, Phase::WarmUp))
            return;
    }
}

} // namespace

std::optional<std::string> establishBaseline(Contest& contest)
{
    Ledger& ledger = contest.ledger;
    const RunInfo& info = ledger.info();
    const bool exact = ledger.traits().exact;
    if (ledger.find(info.origin) == nullptr) {
        // The second launch normally waits for the first, lest a kernel that hangs do so twice.
        ledger.launch(std::vector(ledger.isRemote() && !exact ? 2 : 1, info.origin), Phase::Explore, 2);
        if (ledger.find(info.origin) == nullptr)
            return std::nullopt;
    }
    if (ledger.reference() == nullptr && hasParameters(*info.space))
        findWorkingConfiguration(ledger);
    if (ledger.reference() == nullptr) {
        const std::size_t others = ledger.run().trials().size() - 1;
        return "the baseline " + failureOf(*ledger.find(info.origin)) +
               (others > 0 ? formatText("\nThe {} other configurations that were tried failed too.", others) : "");
    }

    const Configuration origin = ledger.reference()->configuration;
    if (!exact && ledger.find(origin)->status == Status::Ok && ledger.find(origin)->samples.size() < 2)
        ledger.launch({origin}, Phase::Explore, 1);
    if (const Trial& trial = *ledger.find(origin); trial.status == Status::Wrong) {
        return formatText("the baseline {} disagrees with itself: two launches on the same input gave different output "
                          "({}). If that is expected, as with floating-point atomics, give the buffer a tolerance, or "
                          "check = false. If not, look for a race or a read of memory that was never written.",
                          toString(origin), trial.detail);
    } else if (trial.status != Status::Ok) {
        return "the baseline " + failureOf(trial);
    }

    if (ledger.find(info.baseline) == nullptr)
        ledger.launch({info.baseline}, Phase::Explore);
    if (const Trial* wanted = ledger.find(contest.baseline); wanted != nullptr && wanted->status != Status::Ok) {
        contest.warn(formatText("{} {}; the baseline is {} instead",
                                info.baseline == info.origin ? "the first configuration" : "the table's row",
                                failureOf(*wanted), toString(origin)));
        contest.baseline = origin;
    }
    return std::nullopt;
}

} // namespace ndtune
