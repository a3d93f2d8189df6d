#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/measure/statistics.h"
#include "engine/session/session.h"
#include "tests/bench/search/cases.h"
#include "tests/support/paths.h"

#include <algorithm>
#include <cstdio>

namespace ndtune::bench {

namespace {

const std::string freshFolder = test::sourcePath("tests/bench/search/spaces/fresh");

/// The rows of shapes.csv that the options ask for, by the names of their recordings.
std::map<std::string, TargetRequest> freshTargets(const Options& options)
{
    const std::string text = readText(freshFolder + "/shapes.csv", 1U << 20U);
    const auto lines = splitLines(text);
    const auto columns = split(lines.front(), ",");
    std::map<std::string, TargetRequest> targets;
    for (const auto line : std::span(lines).subspan(1)) {
        const auto cells = split(line, ",");
        if (cells.size() != columns.size() || !options.wants(std::string(cells[0])))
            continue;
        TargetRequest& target = targets[formatText("{}_{}x{}x{}", cells[0], cells[1], cells[2], cells[3])];
        target.target = freshFolder + "/problem.toml";
        for (std::size_t column = 0; column < columns.size(); ++column)
            target.settings[std::string(columns[column])] = cells[column];
    }
    return targets;
}

/// The run with four digits a time, and fewer samples of slow sizes, which keeps the recordings small.
Run thinned(const Run& run)
{
    constexpr double contenderSlowdown = 1.5;
    constexpr std::size_t contenderSamples = 15;
    constexpr std::size_t otherSamples = 2;
    Run thin;
    thin.info = run.info;
    for (const Trial& trial : run.trials()) {
        if (trial.status != Status::Ok) {
            thin.add({trial.configuration, {}, {.status = trial.status}});
            continue;
        }
        const bool contends =
            trial.medianMs() < contenderSlowdown * run.result->bestMs || trial.configuration == run.info.baseline;
        std::vector<double> times = trial.timesMs();
        times.resize(std::min(times.size(), contends ? contenderSamples : otherSamples));
        for (const double ms : times)
            thin.add({trial.configuration, Phase::Explore, {.ms = std::stod(formatText("{:.4g}", ms))}});
    }
    return thin;
}

} // namespace

void record(const Options& options)
{
    RunObserver nobody;
    Session session({}, nobody);
    for (const auto& [name, target] : freshTargets(options)) {
        const Run run = session.tune(target, {.mode = Mode::Full}, nullptr).at(0);
        replaceFile(formatText("{}/{}.csv", freshFolder, name), recordedSpaceText(thinned(run)));
        std::printf("  %-40s %5zu sizes %5.1f s %s %s%s\n", name.c_str(), run.trials().size(), run.result->seconds,
                    toString(run.result->verdict).c_str(), run.result->advice.c_str(), run.result->failure.c_str());
        std::fflush(stdout);
    }
}

void twelveLaunches(const Options& options)
{
    RunObserver nobody;
    Session session({}, nobody);
    const auto targets = freshTargets(options);
    std::printf("\nLive on %s, 12 launches, scored by the recordings; target 1.03\n", session.device().name.c_str());
    std::vector<double> regrets;
    double worstSpace = 0;
    for (const Case& each : casesIn(freshFolder, options)) {
        if (each.recorded->device.name != session.device().name)
            continue;
        std::string found;
        for (auto seed = options.firstSeed; seed < options.firstSeed + options.seeds; ++seed) {
            const Run run =
                session.tune(targets.at(each.recorded->name), {.budget = {.maxLaunches = 12}, .seed = seed}, nullptr)
                    .at(0);
            regrets.push_back(std::log(each.regret(run.result->best)));
            found += formatText(" {:.3f} {}", each.regret(run.result->best), toString(run.result->best));
            if (options.detail) {
                for (const Trial& trial : run.trials())
                    found += formatText(" [{} {:.2f}]", toString(trial.configuration), trial.medianMs() / each.best);
            }
        }
        worstSpace = std::max(worstSpace, mean(std::span(regrets).last(options.seeds)));
        std::printf("  %-40s%s\n", each.recorded->name.c_str(), found.c_str());
        std::fflush(stdout);
    }
    if (regrets.empty())
        std::printf("  Skipped: no recording is of this device; `record` makes them\n");
    else
        std::printf("  regret %.4f, worst space %.3f, worst search %.3f\n", std::exp(mean(regrets)),
                    std::exp(worstSpace), std::exp(std::ranges::max(regrets)));
}

} // namespace ndtune::bench
