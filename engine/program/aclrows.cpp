#include "engine/program/aclrows.h"

#include "engine/capture/summary.h"

#include <algorithm>
#include <map>

namespace ndtune {

namespace {

double rowMs(const AclRowWork& work)
{
    double ms = 0;
    for (const auto& [launch, occurrence] : work.launches)
        ms += launch.deviceMs;
    return ms;
}

} // namespace

std::vector<AclRowWork> usedRows(const AclLinks& linked)
{
    std::map<std::string, const CapturedLaunch*> copies;
    for (const CapturedLaunch& launch : linked.first.capture.launches)
        copies[launch.key] = &launch;
    std::map<std::string, std::uint64_t> occurrences;
    std::map<std::string, AclRowWork> byKey;
    for (std::size_t index = 0; index < linked.keys.size(); ++index) {
        const CapturedLaunch& launch = linked.first.sequence[index];
        const std::uint64_t occurrence = occurrences[launch.key]++;
        if (linked.keys[index].empty())
            continue;
        auto& launches = byKey[linked.keys[index]].launches;
        const auto same = std::ranges::find(launches, launch.key, [](const auto& each) { return each.launch.key; });
        if (same != launches.end()) {
            same->launch.count += launch.count;
            same->launch.deviceMs += launch.deviceMs;
            continue;
        }
        CapturedLaunch& added = launches.emplace_back(AclRowWork::Launch{launch, occurrence}).launch;
        if (const CapturedLaunch* copy = copies[launch.key]) {
            added.problemPath = copy->problemPath;
            added.whyNotReplayed = copy->whyNotReplayed;
        }
    }
    std::vector<AclRowWork> rows;
    for (auto& [key, work] : byKey) {
        work.row = *linked.table.find(key, "");
        std::ranges::stable_sort(work.launches, std::greater(), [](const auto& each) { return each.launch.deviceMs; });
        rows.push_back(std::move(work));
    }
    std::ranges::stable_sort(rows, std::greater(), rowMs);
    return rows;
}

KernelReport reportOfRow(const AclRowWork& work, double deviceMs)
{
    const CapturedLaunch& longest = work.launches.front().launch;
    KernelReport report{
        .id = work.row.key, .name = longest.kernel, .device = longest.device, .sizes = sizeText(longest.gws, 3)};
    for (const auto& [launch, occurrence] : work.launches)
        report.launches += launch.count;
    if (work.launches.size() > 1)
        report.sizes += " and " + std::to_string(work.launches.size() - 1) + " more";
    report.beforeMs = report.afterMs = rowMs(work);
    report.share = deviceMs > 0 ? report.beforeMs / deviceMs : 0;
    return report;
}

void copyOwnLaunches(const std::vector<AclRowWork*>& rows, const AclProgram& program, const Table& table,
                     const CaptureOptions& capture, const std::stop_token& stop)
{
    LayerSettings settings{.capture = capture};
    std::vector<AclRowWork::Launch*> lacking;
    for (AclRowWork* work : rows) {
        for (AclRowWork::Launch& each : work->launches) {
            if (each.occurrence > 0) {
                settings.samples.push_back({each.launch.key, each.occurrence});
                lacking.push_back(&each);
            }
        }
    }
    if (lacking.empty())
        return;
    program.give(table);
    const ObservedRun run = runObserved(program.command(), settings, {}, stop);
    for (AclRowWork::Launch* each : lacking) {
        each->launch.problemPath.clear();
        each->launch.whyNotReplayed = "it did not come again in another run of the program";
        const auto same = std::ranges::find(run.capture.launches, each->launch.key, &CapturedLaunch::key);
        if (same == run.capture.launches.end())
            continue;
        if (const auto own = std::ranges::find(same->samples, each->occurrence, &LaunchSample::occurrence);
            own != same->samples.end())
            each->launch.problemPath = own->problemPath;
        else if (!same->whyNotReplayed.empty())
            each->launch.whyNotReplayed = same->whyNotReplayed;
    }
}

} // namespace ndtune
