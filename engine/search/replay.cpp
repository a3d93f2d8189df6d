#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/search/random.h"
#include "engine/search/recordedspace.h"
#include "engine/space/localsizes.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace ndtune {

namespace {

using Entry = RecordedSpace::Entry;

struct ByConfiguration {
    using is_transparent = void;
    bool operator()(const Entry* left, const Entry* right) const { return left->configuration < right->configuration; }
    bool operator()(const Entry* left, const Configuration& right) const { return left->configuration < right; }
    bool operator()(const Configuration& left, const Entry* right) const { return left < right->configuration; }
};
using EntrySet = std::set<const Entry*, ByConfiguration>;

class Replay : public Executor {
public:
    Replay(std::shared_ptr<const RecordedSpace> recorded, std::uint64_t seed)
        : m_recorded(std::move(recorded)), m_random(~seed)
    {
        for (const Entry& entry : m_recorded->entries) {
            m_entries.insert(m_entries.end(), &entry);
            m_exact = m_exact && entry.timesMs.size() <= 1;
        }
    }

    void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) override
    {
        for (const Launch& launch : batch) {
            if (stop.stop_requested())
                return;
            receive(answer(launch));
        }
    }

    ExecutorTraits traits() const override { return {.exact = m_exact}; }

private:
    Outcome answer(const Launch& launch)
    {
        const auto found = m_entries.find(launch.configuration);
        if (found == m_entries.end())
            return {.status = Status::LaunchError, .detail = "the recorded space has no such row"};
        const Entry& entry = **found;
        if (entry.status != Status::Ok || entry.timesMs.empty())
            return {.status = entry.status, .detail = "it failed, or had an impossible time, when it was recorded"};
        return {.ms = entry.timesMs[m_random.below(entry.timesMs.size())], .checked = launch.check};
    }

    std::shared_ptr<const RecordedSpace> m_recorded;
    EntrySet m_entries;
    Random m_random;
    bool m_exact = true;
};

std::vector<const Entry*> pinnedEntries(const RecordedSpace& recorded, const Values& pinned)
{
    std::vector<const Entry*> entries;
    for (const Entry& entry : recorded.entries)
        entries.push_back(&entry);
    if (entries.empty())
        throw InputError(formatText("the recorded space {} has no rows", inQuotes(recorded.name)));
    for (const auto& pin : pinned) {
        if (!valueOn(entries.front()->configuration, pin.first))
            throw InputError(
                formatText("the recorded space {} has no column {}", inQuotes(recorded.name), inQuotes(pin.first)));
        // The driver's choice stays as the baseline whatever part of the local size is pinned.
        const auto isExempt = [&](const Entry* entry) {
            return entry->configuration.lws == driverChoice && !entry->configuration.parameters.contains(pin.first);
        };
        const auto matches = [&](const Entry* entry) { return valueOn(entry->configuration, pin.first) == pin.second; };
        if (std::ranges::none_of(entries, matches))
            throw InputError(formatText("no row of the recorded space {} is left with {} = {}", inQuotes(recorded.name),
                                        pin.first, inQuotes(toString(pin.second))));
        std::erase_if(entries, [&](const Entry* entry) { return !matches(entry) && !isExempt(entry); });
    }
    return entries;
}

const Entry& baselineOf(const std::vector<const Entry*>& entries)
{
    return **std::ranges::min_element(entries, {}, [](const Entry* entry) {
        return std::pair(entry->status != Status::Ok, entry->configuration.lws != driverChoice);
    });
}

std::vector<Configuration> aclList(RunInfo& info, const std::vector<const Entry*>& entries,
                                   const ReplayOptions& options)
{
    LaunchRules rules = info.rules;
    rules.nonUniformGroups = true; // the rows say what is legal
    if (volume(rules.gws) == 0) {
        rules.gws = {1, 1, 1};
        for (const Entry* entry : entries) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                if (entry->configuration.lws[axis] != 0 && rules.gws[axis] <= UINT32_MAX)
                    rules.gws[axis] = std::lcm(rules.gws[axis], entry->configuration.lws[axis]);
            }
        }
    }
    const bool wbsm = std::ranges::any_of(entries, [](const Entry* entry) { return entry->configuration.wbsm != 0; });
    LocalSizes sizes = listLocalSizes(rules, {options.mode, options.aclRelease, wbsm});
    info.exclusions = std::move(sizes.excluded);
    const EntrySet present(entries.begin(), entries.end());
    std::vector<Configuration> candidates;
    for (Configuration& candidate : sizes.legal) {
        candidate.parameters = info.origin.parameters;
        if (present.contains(candidate))
            candidates.push_back(std::move(candidate));
        else
            addExclusion(info.exclusions, "the recorded space has no such row", candidate);
    }
    return candidates;
}

std::vector<Configuration> wholeList(RunInfo& info, const std::vector<const Entry*>& entries)
{
    const std::uint64_t limit = info.rules.mayExceedKernelLimit ? 0 : info.rules.kernelGroupLimit;
    std::vector<Configuration> candidates;
    for (const Entry* entry : entries) {
        const Configuration& candidate = entry->configuration;
        if (limit != 0 && volume(candidate.lws) > limit)
            addExclusion(info.exclusions, formatText("more work-items than the kernel's limit of {}", limit),
                         candidate);
        else if (candidate != Configuration{})
            candidates.push_back(candidate);
    }
    return candidates;
}

} // namespace

RunInfo replayInfo(const RecordedSpace& recorded, const ReplayOptions& options)
{
    const auto entries = pinnedEntries(recorded, options.pinned);
    RunInfo info;
    info.kernel = recorded.name;
    info.stages = {recorded.name};
    info.device = recorded.device;
    info.kernelInfo = recorded.kernel;
    info.rules = launchRules(recorded.device, recorded.kernel, recorded.gws);
    info.rules.mayExceedKernelLimit = options.mayExceedKernelLimit;
    info.sourceHash = recorded.hash;
    info.setupHash = toString(options.pinned);
    info.mode = options.mode;
    info.baseline = info.origin = baselineOf(entries).configuration;
    const auto candidates = isAclMode(options.mode) ? aclList(info, entries, options) : wholeList(info, entries);
    info.space = std::make_shared<const Space>(Space::of(candidates, recorded.parameterNames));
    return info;
}

std::unique_ptr<Executor> replayExecutor(std::shared_ptr<const RecordedSpace> recorded, std::uint64_t seed)
{
    return std::make_unique<Replay>(std::move(recorded), seed);
}

} // namespace ndtune
