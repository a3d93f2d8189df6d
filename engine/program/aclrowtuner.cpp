#include "engine/program/aclrowtuner.h"

#include "engine/base/error.h"
#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/program/aclreplay.h"
#include "engine/table/limits.h"
#include "engine/table/links.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace ndtune {

namespace {

/// How many of the search's best sizes are measured again on each of the row's launches, and how often.
constexpr std::size_t sharedFinalists = 4;
constexpr unsigned sharedSamples = 5;
/// A smaller gain over a row's launches together is within the noise of so few samples.
constexpr double leastSharedGain = 1.02;

/// The largest size on each axis that can serve all of the row's launches.
Size3 sharedLimit(const AclRowWork& work)
{
    Size3 limit = work.launches.front().launch.gws;
    for (const auto& [launch, occurrence] : work.launches) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            limit[axis] = launch.nonUniformGroups ? std::min(limit[axis], launch.gws[axis])
                                                  : std::gcd(limit[axis], launch.gws[axis]);
    }
    return limit;
}

/// The winner first, then the other verified sizes by their time.
std::vector<Configuration> finalistsOf(const Run& run, const AclRowWork& work)
{
    std::vector<std::pair<double, Configuration>> ranked;
    for (const Trial& trial : run.trials()) {
        const auto isDropped = [&](const AclRowWork::Launch& each) {
            return !aclLaunches(trial.configuration.lws, each.launch.gws, each.launch.maxGroupSize);
        };
        if (trial.status == Status::Ok && std::ranges::none_of(work.launches, isDropped))
            ranked.emplace_back(trial.configuration == run.result->best ? 0 : trial.medianMs(), trial.configuration);
    }
    std::ranges::sort(ranked);
    std::vector<Configuration> finalists;
    for (std::size_t place = 0; place < std::min(ranked.size(), sharedFinalists); ++place)
        finalists.push_back(ranked[place].second);
    return finalists;
}

/// A clause on the sizes that failed, if any did.
std::string failuresOf(const Run& run)
{
    const auto fails = [](const Trial& trial) { return trial.status != Status::Ok; };
    const auto first = std::ranges::find_if(run.trials(), fails);
    if (first == run.trials().end())
        return {};
    const auto count = static_cast<std::size_t>(std::ranges::count_if(run.trials(), fails));
    return formatText("; {} failed, such as {} ({})", countOf(count, "size"), sizeText(first->configuration.lws, 3),
                      toString(first->status));
}

class RowSizeChooser {
public:
    RowSizeChooser(const AclRowWork& work, const TableFormat& format, Session& session, const TuneOptions& options,
                   const std::stop_token& stop)
        : m_work(work), m_session(session), m_options(options), m_stop(stop), m_limit(sharedLimit(work)),
          m_aclRules(format), m_hasWbsm(format.holds(Field::Wbsm) && session.device(stop).batchSizeModifier)
    {
        // A copy of a launch does not have the modifier that ACL set.
        if (m_hasWbsm)
            m_options.baseline = Configuration{work.launches.front().launch.lws, work.row.wbsm};
    }

    AclRowChoice choose()
    {
        const Run run = search();
        const Result& result = *run.result;
        if (result.verdict == Verdict::Failed)
            return finish(KernelOutcome::OutOfReach, result.failure);
        if (result.reason == Reason::SizesDisagree)
            return finish(KernelOutcome::Inconclusive, "its output depends on the local size" + failuresOf(run));
        if (result.verdict == Verdict::Inconclusive && result.reason != Reason::TooNoisy)
            return finish(KernelOutcome::Inconclusive, result.advice);
        const auto finalists = finalistsOf(run, m_work);
        const bool hasWinner =
            result.verdict == Verdict::Faster && !finalists.empty() && finalists.front() == result.best;
        if (m_work.launches.size() > 1 || !hasWinner)
            return chooseOnFreshSamples(run, finalists);
        return win(result.best, result.speedup);
    }

private:
    AclRowChoice finish(KernelOutcome outcome, std::string detail) const
    {
        return {.outcome = outcome, .detail = std::move(detail), .searches = m_searches};
    }

    AclRowChoice win(const Configuration& best, double speedup) const
    {
        const Row row{m_work.row.key, best.lws, m_hasWbsm ? best.wbsm : m_work.row.wbsm};
        return {KernelOutcome::Pending, row, speedup,
                formatText("{} in place of {}{}", aclSettingsText(row), aclSettingsText(m_work.row),
                           m_usedGenerated ? ", checked on generated data" : ""),
                m_searches};
    }

    Run search()
    {
        std::optional<Run> run;
        const AclReplays replays(m_work.launches.front().launch, m_limit, m_session, m_stop);
        for (const AclReplays::Data data : replays.dataToTry()) {
            auto runs = m_session.tune(replays.target(data), m_options, &m_aclRules, m_stop);
            if (m_stop.stop_requested())
                throw Stopped();
            ++m_searches;
            run = std::move(runs.at(0));
            m_usedGenerated = data != AclReplays::Data::Captured;
            const Result& result = *run->result;
            const bool mayBeTheData = result.verdict == Verdict::Failed
                                          ? m_usedGenerated
                                          : result.reason == Reason::NoWork || result.reason == Reason::NotFinite;
            if (!mayBeTheData)
                break;
        }
        return std::move(run.value());
    }

    /// The time of each size that gave the right output, over the baseline's.
    std::map<Configuration, double> relativeTimes(const RunInfo& info, std::vector<Configuration> sizes)
    {
        if (std::ranges::count(sizes, info.baseline) == 0)
            sizes.push_back(info.baseline);
        Run fresh;
        for (const Measurement& measurement :
             m_session.measure(info, sizes, sharedSamples, m_options.timeoutSeconds, m_stop))
            fresh.add(measurement);
        if (m_stop.stop_requested())
            throw Stopped();
        const auto baseline = fresh.find(info.baseline);
        std::map<Configuration, double> times;
        for (const Trial& trial : fresh.trials()) {
            if (trial.verified && baseline && fresh.trials()[*baseline].verified)
                times[trial.configuration] = trial.medianMs() / fresh.trials()[*baseline].medianMs();
        }
        return times;
    }

    std::map<Configuration, double> relativeTimes(const CapturedLaunch& launch, const std::vector<Configuration>& sizes)
    {
        TuneOptions options = m_options;
        if (options.baseline)
            options.baseline->lws = launch.lws;
        const AclReplays replays(launch, m_limit, m_session, m_stop);
        for (const AclReplays::Data data : replays.dataToTry()) {
            const auto previews = m_session.preview(replays.target(data), options, &m_aclRules, m_stop);
            if (auto times = relativeTimes(previews.at(0).info, sizes); !times.empty())
                return times;
        }
        return {};
    }

    /// For a row with several launches, or one whose short search confirmed no leader. The program's runs judge it.
    AclRowChoice chooseOnFreshSamples(const Run& run, std::vector<Configuration> finalists)
    {
        std::map<Configuration, double> totalMs;
        double beforeMs = 0;
        for (const auto& [launch, occurrence] : m_work.launches) {
            const bool isSearched = &launch == &m_work.launches.front().launch;
            const auto times = isSearched ? relativeTimes(run.info, finalists) : relativeTimes(launch, finalists);
            std::erase_if(finalists, [&](const Configuration& size) { return !times.contains(size); });
            for (const Configuration& size : finalists)
                totalMs[size] += launch.deviceMs * times.at(size);
            beforeMs += launch.deviceMs;
        }
        const auto best =
            std::ranges::min_element(finalists, {}, [&](const Configuration& size) { return totalMs[size]; });
        if (best == finalists.end() || totalMs[*best] * leastSharedGain >= beforeMs)
            return finish(
                KernelOutcome::NoGain,
                m_work.launches.size() == 1
                    ? "no size beat the row's" + failuresOf(run)
                    : formatText("no size beat the row's over its {} distinct launches", m_work.launches.size()));
        return win(*best, beforeMs / totalMs[*best]);
    }

    const AclRowWork& m_work;
    Session& m_session;
    TuneOptions m_options;
    const std::stop_token& m_stop;
    const Size3 m_limit;
    /// With a table of ACL's, a search stays within what ACL would launch.
    const Table m_aclRules;
    const bool m_hasWbsm;
    std::uint64_t m_searches = 0;
    bool m_usedGenerated = false;
};

} // namespace

std::string aclSettingsText(const Row& row)
{
    return sizeText(row.lws, 3) + (row.wbsm != 0 ? formatText(" wbsm={}", row.wbsm) : "");
}

AclRowChoice chooseRowSize(const AclRowWork& work, const TableFormat& format, Session& session,
                           const TuneOptions& options, const std::stop_token& stop)
{
    for (const auto& [launch, occurrence] : work.launches) {
        if (launch.problemPath.empty())
            return {.outcome = KernelOutcome::OutOfReach,
                    .detail = launch.kernel + " cannot be replayed: " + launch.whyNotReplayed};
    }
    if (std::ranges::all_of(work.launches, [](const auto& each) { return volume(each.launch.gws) == 1; }))
        return {.detail = "it launches one work-item"};
    try {
        return RowSizeChooser(work, format, session, options, stop).choose();
    } catch (const InputError& error) {
        return {.outcome = KernelOutcome::OutOfReach, .detail = error.what()};
    }
}

} // namespace ndtune
