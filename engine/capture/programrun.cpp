#include "engine/capture/programrun.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/childprocess.h"
#include "engine/capture/folder.h"
#include "engine/capture/launchkey.h"
#include "engine/capture/layersettings.h"
#include "engine/capture/pairedruns.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <optional>

namespace ndtune {

namespace {

/// The table's warnings, and one for the rows that no program can match. The layer would let the program run without
/// a table that it cannot read, so this throws first.
std::vector<std::string> warningsOfTable(const std::string& path, bool mayBeNew)
{
    std::vector<std::string> warnings;
    const Table table = (mayBeNew ? readTableOrNew : readTable)(path, &warnings);
    std::vector<std::string> strangers;
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (!parseLaunchKey(table.row(index).key))
            strangers.push_back(table.row(index).key);
    }
    if (!strangers.empty())
        warnings.push_back(
            formatText("{} {} can never match a program's launch; a launch's key ends in its program's hash and its "
                       "device, as the "
                       "summary shows",
                       strangers.size() == 1 ? "the row" : formatText("{} rows, such as", strangers.size()),
                       inQuotes(strangers.front()) + (strangers.size() == 1 ? "" : ",")));
    return warnings;
}

} // namespace

ProgramRun runWithLayer(const ProgramCommand& command, LayerSettings settings, const std::stop_token& stop)
{
    std::optional<TemporaryFolder> temporary;
    std::string& folder = settings.capture.folder;
    if (folder.empty() && settings.record != LayerSettings::Record::Copies)
        folder = temporary.emplace().path();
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
    if (temporary)
        run.capture.folder.clear();
    return run;
}

ProgramRun runCaptured(const ProgramCommand& command, const CaptureOptions& options, const std::stop_token& stop)
{
    return runWithLayer(command, {.capture = options}, stop);
}

ProgramRun runApplied(const ProgramCommand& command, const std::string& tablePath, const CaptureOptions* newLaunches,
                      const std::stop_token& stop)
{
    const std::vector<std::string> warnings = warningsOfTable(tablePath, newLaunches != nullptr);
    ProgramRun run = runWithLayer(command,
                                  newLaunches != nullptr ? LayerSettings{tablePath, *newLaunches}
                                                         : LayerSettings{tablePath, {}, LayerSettings::Record::Counts},
                                  stop);
    run.capture.warnings.insert(run.capture.warnings.begin(), warnings.begin(), warnings.end());
    return run;
}

Comparison compareProgram(const ProgramCommand& command, const std::string& tablePath, unsigned pairs,
                          const std::function<void(unsigned, unsigned)>& progress, const std::stop_token& stop,
                          const std::vector<std::string>& checkFiles)
{
    if (pairs < 2)
        throw InputError("a comparison needs at least two runs each way");
    const std::vector<std::string> warnings = warningsOfTable(tablePath, false);
    unsigned done = 0;
    const auto beforeRun = [&] {
        if (progress)
            progress(done++, 2 * (pairs + 1));
    };
    OutputCheck output;
    PairedRuns runs(
        {.without = command, .with = command, .table = tablePath, .checkFiles = checkFiles, .beforeRun = beforeRun},
        output, stop);
    for (bool going = runs.warmUp(false) && runs.warmUp(true); going && runs.pairs() < pairs;)
        going = runs.addPair();
    Comparison comparison = runs.comparison();
    comparison.warnings.insert(comparison.warnings.begin(), warnings.begin(), warnings.end());
    return comparison;
}

} // namespace ndtune
