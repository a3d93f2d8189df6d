#include "engine/capture/programrun.h"

#include "engine/base/format.h"
#include "engine/capture/childprocess.h"
#include "engine/capture/comparedtime.h"
#include "engine/capture/folder.h"
#include "engine/capture/layersettings.h"
#include "engine/table/tablefile.h"

#include <algorithm>

namespace ndtune {

namespace {

using Record = LayerSettings::Record;

ProgramRun runWithLayer(const ProgramCommand& command, const LayerSettings& settings, const std::stop_token& stop)
{
    const std::string& folder = settings.capture.folder;
    const auto variables = layerEnvironment(settings, variableFor(command, "OPENCL_LAYERS"));
    prepareCaptureFolder(folder);
    const auto earlierLogs = captureLogs(folder);
    ProgramRun run = runChild(command, variables, stop);
    try {
        run.capture = readCapture(folder, earlierLogs);
    } catch (const InputError& error) {
        // The program has run, and its status must still reach the caller.
        run.capture.warnings.emplace_back(error.what());
    }
    return run;
}

/// For a run that keeps no copies.
ProgramRun runListed(const ProgramCommand& command, const std::string& table, Record record,
                     const std::stop_token& stop)
{
    const TemporaryFolder folder;
    ProgramRun run = runWithLayer(command, {table, {.folder = folder.path()}, record}, stop);
    run.capture.folder.clear();
    return run;
}

std::uint64_t launchCount(const Capture& capture)
{
    std::uint64_t count = 0;
    for (const CapturedLaunch& launch : capture.launches)
        count += launch.count;
    return count;
}

} // namespace

ProgramRun runCaptured(const ProgramCommand& command, const CaptureOptions& options, const std::stop_token& stop)
{
    return runWithLayer(command, {.capture = options}, stop);
}

ProgramRun runApplied(const ProgramCommand& command, const std::string& tablePath, const CaptureOptions* newLaunches,
                      const std::stop_token& stop)
{
    // The layer would only warn of a bad table, and let the program run without it.
    std::vector<std::string> warnings;
    (newLaunches != nullptr ? readTableOrNew : readTable)(tablePath, &warnings);
    ProgramRun run = newLaunches != nullptr ? runWithLayer(command, {tablePath, *newLaunches}, stop)
                                            : runListed(command, tablePath, Record::Counts, stop);
    run.capture.warnings.insert(run.capture.warnings.begin(), warnings.begin(), warnings.end());
    return run;
}

Comparison compareProgram(const ProgramCommand& command, const std::string& tablePath, unsigned pairs,
                          const std::function<void(unsigned, unsigned)>& progress, const std::stop_token& stop)
{
    if (pairs < 2)
        throw InputError("a comparison needs at least two runs each way");
    Comparison comparison;
    readTable(tablePath, &comparison.warnings);
    ProgramCommand quiet = command;
    if (!quiet.output)
        quiet.output = [](std::string_view) {};

    // Each is indexed by whether the table was applied.
    std::array<std::vector<double>, 2> deviceMs, wallMs;
    std::array<std::uint64_t, 2> launches{};
    const unsigned total = 2 * (pairs + 1);
    for (unsigned done = 0; done < total; ++done) {
        if (progress)
            progress(done, total);
        // Without, with, with, without: a steady drift favours neither. Both ways pay for the layer's timing.
        const bool withTable = done % 4 == 1 || done % 4 == 2;
        ProgramRun run = runListed(quiet, withTable ? tablePath : "", Record::Times, stop);
        comparison.stopped = stop.stop_requested();
        if (comparison.stopped)
            break;
        if (run.status != 0 || run.capture.launches.empty()) {
            comparison.status = run.status;
            comparison.failure = run.status == 0 ? *run.capture.whyEmpty()
                                                 : formatText("the program ended with status {} in a run {} the table",
                                                              run.status, withTable ? "with" : "without");
            break;
        }
        // The first run each way fills the caches of the driver and the program.
        if (done >= 2) {
            deviceMs[withTable].push_back(run.capture.deviceMs());
            wallMs[withTable].push_back(run.wallSeconds * 1000);
        }
        launches[withTable] = launchCount(run.capture);
        if (withTable)
            comparison.applied = std::move(run.capture);
    }

    const bool changed = std::ranges::any_of(comparison.applied.launches, &CapturedLaunch::changedCount);
    comparison.device = compareTimes(deviceMs[0], deviceMs[1], changed);
    comparison.wall = compareTimes(wallMs[0], wallMs[1], changed);
    if (launches[0] != launches[1] && comparison.failure.empty() && !comparison.stopped)
        comparison.warnings.push_back(formatText(
            "the program made {} launches without the table and {} with it, so the times are not of the same work",
            launches[0], launches[1]));
    return comparison;
}

} // namespace ndtune
