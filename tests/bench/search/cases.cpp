#include "tests/bench/search/cases.h"

#include "engine/measure/statistics.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace ndtune::bench {

Case withAxes(const Case& each, const std::array<std::size_t, 3>& order)
{
    const auto moved = [&order](const Size3& size) { return Size3{size[order[0]], size[order[1]], size[order[2]]}; };
    RecordedSpace recorded = *each.recorded;
    recorded.gws = moved(recorded.gws);
    for (auto& entry : recorded.entries)
        entry.configuration.lws = moved(entry.configuration.lws);
    Case result{std::make_shared<const RecordedSpace>(std::move(recorded)), {}, each.best};
    for (const auto& [configuration, ms] : each.medians)
        result.medians[{.lws = moved(configuration.lws)}] = ms;
    return result;
}

std::vector<Case> casesIn(const std::string& folder, const Options& options)
{
    std::vector<std::string> paths;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
        if (entry.path().extension() == ".csv" && entry.path().stem() != "shapes" && options.wants(entry.path().stem()))
            paths.push_back(entry.path());
    }
    if (absent)
        std::printf("\nSkipped: there is no folder %s\n", folder.c_str());
    std::ranges::sort(paths);
    std::vector<Case> cases;
    for (const auto& path : paths) {
        Case& each = cases.emplace_back(Case{std::make_shared<const RecordedSpace>(readRecordedSpace(path))});
        for (const auto& entry : each.recorded->entries) {
            if (entry.status == Status::Ok)
                each.best = std::min(each.best, each.medians[entry.configuration] = median(entry.timesMs));
        }
    }
    return cases;
}

} // namespace ndtune::bench
