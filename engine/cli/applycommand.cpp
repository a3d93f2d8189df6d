#include "engine/cli/applycommand.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"
#include "engine/capture/summary.h"
#include "engine/cli/console.h"
#include "engine/cli/interruption.h"
#include "engine/cli/programoptions.h"
#include "engine/cli/terminalobserver.h"
#include "engine/program/newlaunches.h"
#include "engine/search/strategies.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <csignal>
#include <cstdio>

#include <fcntl.h>
#include <unistd.h>

namespace ndtune {

namespace {

constexpr std::uint64_t defaultRuns = 10;

struct ApplyArguments : ProgramOptions {
    std::string table;
    bool tuneNew = false;
    bool compare = false;
    std::optional<std::uint64_t> runs;
    std::vector<std::string> checkFiles;
    std::string mode;
    Budget budget;
    std::optional<std::uint64_t> seed;
    std::optional<double> timeout;

    bool hasTuningOptions() const
    {
        return !mode.empty() || budget.maxLaunches || budget.maxConfigs || budget.maxSeconds || seed || timeout ||
               !out.empty() || !kernels.empty() || !maxBytes.empty();
    }

    TuneOptions tuneOptions() const
    {
        TuneOptions options{.budget = budget};
        options.mode = parseMode(mode).value_or(options.mode);
        options.timeoutSeconds = timeout.value_or(options.timeoutSeconds);
        options.seed = seed.value_or(options.seed);
        return options;
    }
};

/// The results go to standard error, where they cannot mix with the program's output.
void tuneAfterRun(const ApplyArguments& arguments, const ProgramRun& run)
{
    if (run.signal == SIGINT || run.signal == SIGTERM || run.signal == SIGHUP)
        return printNote("The program was interrupted, so nothing is tuned.");
    const Descriptor output(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    try {
        const Interruption interruption;
        TerminalObserver observer(true);
        const CampaignResult result =
            tuneNewLaunches(run.capture, arguments.table, arguments.tuneOptions(), observer, interruption.token());
        if (result.error)
            std::rethrow_exception(result.error);
    } catch (const Error& error) {
        printWarning(formatText("not every new launch was tuned: {}", error.what()));
    }
    std::fflush(stdout);
    ::dup2(output.get(), STDOUT_FILENO);
}

ProgramRun applyTable(const ApplyArguments& arguments, const ProgramCommand& command)
{
    std::optional<TemporaryFolder> temporary;
    CaptureOptions options = arguments.captureOptions();
    if (arguments.tuneNew)
        requireFolderOf(arguments.table);
    if (const auto why = arguments.tuneNew ? whyUnsavable(arguments.table) : std::nullopt)
        throw Error(*why);
    if (arguments.tuneNew && options.folder.empty())
        options.folder = temporary.emplace().path();
    ProgramRun run = runApplied(command, arguments.table, arguments.tuneNew ? &options : nullptr);
    printOutcome(run, applySummary(run.capture));
    if (arguments.tuneNew)
        tuneAfterRun(arguments, run);
    for (CapturedLaunch& launch : run.capture.launches) {
        if (temporary && !launch.problemPath.empty()) {
            launch.problemPath.clear();
            launch.whyNotReplayed = "its copy was deleted after tuning; --out keeps it";
        }
    }
    return run;
}

Comparison compare(const ApplyArguments& arguments, const ProgramCommand& command)
{
    const unsigned runs = checkedRunCount(arguments.runs.value_or(defaultRuns));
    const auto progress = [&](unsigned done, unsigned total) {
        if (done == 0)
            printNote(formatText("Running the program {} times, with its output hidden", total));
    };
    const Interruption interruption;
    Comparison comparison =
        compareProgram(command, arguments.table, runs, progress, interruption.token(), arguments.checkFiles);
    if (comparison.stopped)
        comparison.status = interruption.exitStatus();
    std::ranges::for_each(comparison.warnings, printWarning);
    if (!comparison.failure.empty()) {
        if (!comparison.lastOutput.empty())
            printNote(std::string(trimmed(comparison.lastOutput)));
        printError(comparisonSummary(comparison).front());
        comparison.status = comparison.status != 0 ? comparison.status : 1;
        return comparison;
    }
    if (!comparison.applied.launches.empty())
        printNote(join(applySummary(comparison.applied), "\n"));
    if (!arguments.json)
        std::ranges::for_each(comparisonSummary(comparison), printLine);
    return comparison;
}

int applyCommand(const ApplyArguments& arguments)
{
    if (arguments.compare && arguments.tuneNew)
        throw InputError("--compare cannot go with --tune-new: tune first, then compare");
    if (arguments.runs && !arguments.compare)
        throw InputError("--runs goes with --compare");
    if (!arguments.checkFiles.empty() && !arguments.compare)
        throw InputError("--check goes with --compare");
    if (!arguments.tuneNew && arguments.hasTuningOptions())
        throw InputError("the options for capturing and tuning go with --tune-new");
    if (arguments.compare)
        return arguments.run([&](const ProgramCommand& command) { return compare(arguments, command); });
    return arguments.run([&](const ProgramCommand& command) { return applyTable(arguments, command); });
}

} // namespace

void addApplyCommand(Command program)
{
    const auto arguments = std::make_shared<ApplyArguments>();
    Command applies = program.subcommand("apply", "Run a program with a table's local sizes");
    applies.text("--table", arguments->table, "FILE", "The tuning table", Command::Need::Required);
    applies.flag("--compare", arguments->compare, "Time the program with and without the table");
    applies.count("--runs", arguments->runs, 2, formatText("Runs each way in a comparison (default {})", defaultRuns));
    applies.texts("--check", arguments->checkFiles, "FILE", "A file that the program writes, to compare both ways");
    applies.flag("--tune-new", arguments->tuneNew, "Capture the launches that have no row, and tune them afterwards");
    applies.text("--out", arguments->out, "DIR", "Keep the new launches in this folder");
    applies.choice("--mode", arguments->mode, modeNames(), "As for tune");
    applies.count("--max-launches", arguments->budget.maxLaunches, 1, "As for tune");
    applies.count("--max-configs", arguments->budget.maxConfigs, 1, "As for tune");
    applies.seconds("--max-seconds", arguments->budget.maxSeconds, 0.01, "As for tune");
    applies.seconds("--timeout", arguments->timeout, 0.01, "As for tune");
    applies.count("--seed", arguments->seed, 0, "As for tune");
    arguments->addTo(applies);
    applies.footer(
        "The exit status is the program's own.\nExample: ndtune apply --table tuned.json -- ./app input.png");
    applies.action([arguments] { return applyCommand(*arguments); });
}

} // namespace ndtune
