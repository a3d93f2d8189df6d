#include "engine/program/aclrows.h"

#include "engine/base/figuretext.h"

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
        } else {
            launches.push_back({launch, occurrence});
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

ObservedRun copyLaunches(const std::vector<AclRowWork*>& rows, const AclProgram& program, const Table& table,
                         const CaptureOptions& capture, const std::vector<std::string>& checkFiles,
                         const std::stop_token& stop)
{
    // The patterns may name keys, which the layer does not know.
    LayerSettings settings{.capture = {.folder = capture.folder, .maxBytes = capture.maxBytes}, .reusesBuilds = true};
    for (const AclRowWork* work : rows) {
        for (const auto& [launch, occurrence] : work->launches)
            settings.samples.push_back({launch.key, occurrence});
    }
    program.give(table);
    ObservedRun run = runObserved(program.command(), settings, checkFiles, stop);
    for (AclRowWork* work : rows) {
        for (auto& [launch, occurrence] : work->launches) {
            launch.whyNotReplayed = "it did not come again in another run of the program";
            const auto same = std::ranges::find(run.capture.launches, launch.key, &CapturedLaunch::key);
            if (same == run.capture.launches.end())
                continue;
            if (const auto own = std::ranges::find(same->samples, occurrence, &LaunchSample::occurrence);
                own != same->samples.end())
                launch.problemPath = own->problemPath;
            else if (!same->whyNotReplayed.empty())
                launch.whyNotReplayed = same->whyNotReplayed;
        }
    }
    return run;
}

void applyGains(TableLinks& links, const std::vector<KernelReport>& rows)
{
    double total = 1;
    for (const KernelReport& row : rows) {
        if (row.outcome != KernelOutcome::Faster)
            continue;
        total -= row.share * (1 - row.afterMs / row.beforeMs);
        for (RowLaunch& launch : links.rows[row.id])
            launch.share *= row.afterMs / row.beforeMs;
    }
    links.deviceMs *= total;
    for (auto& [key, launches] : links.rows) {
        for (RowLaunch& launch : launches)
            launch.share /= total;
    }
}

} // namespace ndtune
