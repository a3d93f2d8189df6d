// How well the model ranks the recorded H100 spaces, and how long explaining takes. It needs no device.
// Usage: bench_explain [PART OF A NAME [--sizes]]

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/explain/stageexplainer.h"
#include "engine/measure/statistics.h"
#include "engine/problem/problem.h"
#include "engine/search/recordedspace.h"
#include "tests/support/paths.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <map>
#include <numeric>

namespace {

using namespace ndtune;

/// Equal values share the mean of their ranks.
std::vector<double> ranksOf(const std::vector<double>& values)
{
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    std::vector<double> ranks;
    for (const double value : values) {
        const auto equal = std::ranges::equal_range(sorted, value);
        ranks.push_back(static_cast<double>(equal.begin() - sorted.begin() + (equal.end() - sorted.begin())) / 2);
    }
    return ranks;
}

double spearman(const std::vector<double>& first, const std::vector<double>& second)
{
    const std::vector<double> a = ranksOf(first);
    const std::vector<double> b = ranksOf(second);
    const double centre = std::pow(static_cast<double>(a.size()), 3) / 4;
    const auto spread = [&](const auto& x, const auto& y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), -centre);
    };
    const double scale = std::sqrt(spread(a, a) * spread(b, b));
    return scale > 0 ? spread(a, b) / scale : 0;
}

/// A row of kernels.csv as a problem.
std::shared_ptr<const Problem> problemOf(const std::vector<std::string_view>& row)
{
    FileStore files;
    files.add("/kernels.cl", readFile(test::sharedPath("spaces/kernels.cl"), 1 << 20));
    files.add("/k.toml", formatText(R"([buffers]
in = {{ type = "float", count = 33554432, fill = "random", range = [-1, 1] }}
out = {{ type = "float", count = 33554432 }}
[[stages]]
source = "kernels.cl"
kernel = "{}"
global = [{}, {}, {}]
args = ["in", "out", {}, {}]
)",
                                    row[0], row[1], row[2], row[3], row[4], row[5]));
    return std::make_shared<const Problem>(loadProblem({"/k.toml"}, std::move(files)));
}

struct Scores {
    std::vector<double> model, ofLargeGroups, groupSize, pick, firstSeconds, mapMs;
};

void score(const std::vector<std::string_view>& row, const std::string& path, bool listSizes, Scores& scores)
{
    RecordedSpace space = readRecordedSpace(path);
    // What an H100 reports, and the recording does not keep.
    space.device.type = "GPU";
    space.device.clockMhz = 1980;
    space.device.computeCapability = 90;
    space.device.warpLanes = 32;
    const Stopwatch first;
    StageExplainer explainer(
        {problemOf(row), 0, {}, space.device, space.kernel, deviceModel(space.device, space.kernel, {})}, {});
    const Explanation baseline = explainer.explain(driverChoice, 0, {});
    scores.firstSeconds.push_back(first.seconds());

    const Stopwatch map;
    std::vector<double> measured, predicted, smallness, largeMeasured, largePredicted;
    double baselineMs = 0;
    for (const RecordedSpace::Entry& entry : space.entries) {
        const Size3& lws = entry.configuration.lws;
        if (entry.status != Status::Ok)
            continue;
        if (lws == driverChoice) {
            baselineMs = median(entry.timesMs);
            continue;
        }
        measured.push_back(median(entry.timesMs));
        const Explanation estimate = explainer.estimate(lws);
        predicted.push_back(estimate.predictedMs);
        smallness.push_back(-static_cast<double>(volume(lws)));
        if (volume(lws) >= 64) {
            largeMeasured.push_back(measured.back());
            largePredicted.push_back(predicted.back());
        }
        if (const ModelTimes& parts = estimate.parts; listSizes)
            std::printf("  %s measured %.4f, predicted %.4f: instructions %.4f, first cache %.4f, shared cache %.4f, "
                        "memory %.4f, latency %.4f, group starts %.4f\n",
                        toString(lws).c_str(), measured.back(), predicted.back(), parts.instructions, parts.firstCache,
                        parts.sharedCache, parts.memory, parts.latency, parts.groupStarts);
    }
    scores.mapMs.push_back(map.milliseconds() * 500 / static_cast<double>(measured.size()));
    const double best = *std::ranges::min_element(measured);
    scores.model.push_back(spearman(measured, predicted));
    scores.ofLargeGroups.push_back(spearman(largeMeasured, largePredicted));
    scores.groupSize.push_back(spearman(measured, smallness));
    scores.pick.push_back(measured[static_cast<std::size_t>(std::ranges::min_element(predicted) - predicted.begin())] /
                          best);
    std::printf("%-28s %6.2f %6.2f %6.2f %6.2f %6.2f %6.2f  %s\n", space.name.c_str(), scores.model.back(),
                scores.ofLargeGroups.back(), scores.groupSize.back(), scores.pick.back(),
                baseline.predictedMs / baselineMs, baselineMs / best,
                baseline.findings.empty() ? "" : toString(baseline.findings[0].kind).c_str());
    if (baselineMs / best > 1.5 && !baseline.findings.empty())
        std::printf("    %s\n", baseline.findings[0].text.c_str());
}

} // namespace

int main(int argc, char** argv)
{
    if (!test::hasShared("spaces/kernels.csv")) {
        std::fprintf(stderr, "needs %s\n", test::sharedPath("spaces").c_str());
        return 1;
    }
    std::printf("rank: Spearman's correlation with the measured times. large: among groups of 64 or more.\n"
                "size: that of the group's size alone. pick: the time of the model's best size over the best.\n"
                "time: the baseline's predicted over measured. gain: the baseline's time over the best.\n\n"
                "%-28s   rank  large   size   pick   time   gain  the baseline's first finding\n",
                "space");
    const std::string list = readText(test::sharedPath("spaces/kernels.csv"), 1 << 20);
    std::map<std::string, Scores> scores;
    for (const std::string_view line : splitLines(list)) {
        const auto row = split(line, ",");
        for (const char* folder : {"h100", "h100-more"}) {
            const std::string path = test::sharedPath(
                row.size() == 6 ? formatText("spaces/{}/{}_{}x{}x{}.csv", folder, row[0], row[1], row[2], row[3])
                                : "none");
            if (std::filesystem::exists(path) && (argc < 2 || row[0].find(argv[1]) != std::string_view::npos))
                score(row, path, argc > 2, scores[folder]);
        }
    }
    Scores all;
    for (const auto& [folder, each] : scores) {
        for (const auto figure : {&Scores::model, &Scores::ofLargeGroups, &Scores::groupSize, &Scores::pick,
                                  &Scores::firstSeconds, &Scores::mapMs})
            (all.*figure).insert((all.*figure).end(), (each.*figure).begin(), (each.*figure).end());
    }
    if (scores.empty())
        return 1;
    scores["of all"] = all;
    for (const auto& [name, each] : scores)
        std::printf("median %-21s %6.2f %6.2f %6.2f %6.2f\n", name.c_str(), median(each.model),
                    median(each.ofLargeGroups), median(each.groupSize), median(each.pick));
    std::printf("the first size: %.2f s in the median, %.2f s at most; 500 more: %.0f ms and %.0f ms\n",
                median(all.firstSeconds), *std::ranges::max_element(all.firstSeconds), median(all.mapMs),
                *std::ranges::max_element(all.mapMs));
}
