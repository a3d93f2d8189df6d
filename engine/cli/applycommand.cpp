#include "engine/cli/applycommand.h"

#include "engine/search/strategies.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "engine/capture/childprocess.h"
#include "engine/capture/folder.h"
#include "engine/capture/summary.h"
#include "engine/cli/console.h"
#include "engine/cli/interruption.h"
#include "engine/cli/programoptions.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace ndtune {

namespace {

constexpr std::uint64_t defaultRuns = 10;
constexpr std::uint64_t maxRuns = 10'000;

struct Arguments : ProgramOptions {
    std::string table;
    bool tuneNew = false;
    bool compare = false;
    std::optional<std::uint64_t> runs;
    /// Passed on to 'ndtune tune'.
    std::string mode;
    std::optional<std::uint64_t> maxLaunches, maxConfigs, seed;
    std::optional<double> maxSeconds, timeout;

    std::vector<std::string> tuneOptions() const
    {
        std::vector<std::string> words;
        const auto add = [&](const char* name, const auto& value) {
            if (value)
                words.insert(words.end(), {name, formatText("{}", *value)});
        };
        add("--mode", mode.empty() ? std::nullopt : std::optional(mode));
        add("--max-launches", maxLaunches);
        add("--max-configs", maxConfigs);
        add("--max-seconds", maxSeconds);
        add("--timeout", timeout);
        add("--seed", seed);
        return words;
    }
};

/// Runs 'ndtune tune' with its results on standard error, where they cannot mix with the program's.
int runTune(std::vector<std::string> words)
{
    words.insert(words.begin(), {installedPath("bin/ndtune"), "tune"});
    const Descriptor output(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    int status = 1;
    try {
        status = runChild({words}, {}, {}).status;
    } catch (const Error& error) {
        printError(error.what());
    }
    ::dup2(output.get(), STDOUT_FILENO);
    return status;
}

bool isInterruption(int signal)
{
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
}

void tuneNewLaunches(const Arguments& arguments, const ProgramRun& run)
{
    std::map<std::string, std::vector<std::string>> problemsOfDevice;
    for (const CapturedLaunch& launch : run.capture.launches) {
        if (launch.use == RowUse::Missed && launch.problemPath.empty())
            printWarning(formatText("{} is not tuned: {}", launch.key, launch.whyNotReplayed));
        else if (launch.use == RowUse::Missed)
            problemsOfDevice[launch.device].push_back(std::filesystem::absolute(launch.problemPath));
    }
    if (!problemsOfDevice.empty() && isInterruption(run.signal)) {
        printNote("The program was interrupted, so nothing is tuned.");
        return;
    }
    for (const auto& [device, problems] : problemsOfDevice) {
        printNote(formatText("Tuning {} new {} on {}", problems.size(), problems.size() == 1 ? "launch" : "launches",
                             device));
        // A command line has a limit.
        constexpr std::ptrdiff_t atOnce = 500;
        for (auto first = problems.begin(); first != problems.end();) {
            const auto last = first + std::min(atOnce, problems.end() - first);
            std::vector<std::string> words = arguments.tuneOptions();
            words.insert(words.end(), {"--table=" + arguments.table, "--device=" + device});
            words.insert(words.end(), std::exchange(first, last), last);
            const int status = runTune(words);
            if (status != 0)
                printWarning("not every new launch was tuned");
            if (isInterruption(status - 128))
                return;
        }
    }
}

ProgramRun applyTable(const Arguments& arguments, const ProgramCommand& command)
{
    std::optional<TemporaryFolder> temporary;
    CaptureOptions options = arguments.captureOptions();
    if (arguments.tuneNew)
        requireFolderOf(arguments.table);
    if (arguments.tuneNew && options.folder.empty())
        options.folder = temporary.emplace().path();
    ProgramRun run = runApplied(command, arguments.table, arguments.tuneNew ? &options : nullptr);
    printOutcome(run, applySummary(run.capture));
    if (arguments.tuneNew)
        tuneNewLaunches(arguments, run);
    for (CapturedLaunch& launch : run.capture.launches) {
        if (temporary && !launch.problemPath.empty()) {
            launch.problemPath.clear();
            launch.whyNotReplayed = "its copy was deleted after tuning; --out keeps it";
        }
    }
    return run;
}

Comparison compare(const Arguments& arguments, ProgramCommand command)
{
    const std::uint64_t runs = arguments.runs.value_or(defaultRuns);
    if (runs > maxRuns)
        throw InputError(formatText("--runs takes at most {}", maxRuns));
    // Only a run that fails has its output shown.
    constexpr std::size_t keptBytes = 4096;
    std::string output;
    command.output = [&](std::string_view text) {
        output += text;
        output.erase(0, output.size() - std::min(output.size(), keptBytes));
    };
    const auto progress = [&](unsigned done, unsigned total) {
        output.clear();
        if (done == 0)
            printNote(formatText("Running the program {} times, with its output hidden", total));
    };
    const Interruption interruption;
    Comparison comparison =
        compareProgram(command, arguments.table, static_cast<unsigned>(runs), progress, interruption.token());
    if (comparison.stopped)
        comparison.status = interruption.exitStatus();
    std::ranges::for_each(comparison.warnings, printWarning);
    if (!comparison.failure.empty()) {
        if (!output.empty())
            printNote(std::string(trimmed(output)));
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

int applyCommand(const Arguments& arguments)
{
    if (arguments.compare && arguments.tuneNew)
        throw InputError("--compare cannot go with --tune-new: tune first, then compare");
    if (arguments.runs && !arguments.compare)
        throw InputError("--runs goes with --compare");
    if (!arguments.tuneNew && !(arguments.tuneOptions().empty() && arguments.out.empty() && arguments.kernels.empty() &&
                                arguments.maxBytes.empty()))
        throw InputError("the options for capturing and tuning go with --tune-new");
    if (arguments.compare)
        return arguments.run([&](const ProgramCommand& command) { return compare(arguments, command); });
    return arguments.run([&](const ProgramCommand& command) { return applyTable(arguments, command); });
}

} // namespace

void addApplyCommand(Command program)
{
    const auto arguments = std::make_shared<Arguments>();
    Command applies = program.subcommand("apply", "Run a program with a table's local sizes");
    applies.text("--table", arguments->table, "FILE", "The tuning table", Command::Need::Required);
    applies.flag("--compare", arguments->compare, "Time the program with and without the table");
    applies.count("--runs", arguments->runs, 2, formatText("Runs each way in a comparison (default {})", defaultRuns));
    applies.flag("--tune-new", arguments->tuneNew, "Capture the launches that have no row, and tune them afterwards");
    applies.text("--out", arguments->out, "DIR", "Keep the new launches in this folder");
    applies.choice("--mode", arguments->mode, modeNames(), "As for tune");
    applies.count("--max-launches", arguments->maxLaunches, 1, "As for tune");
    applies.count("--max-configs", arguments->maxConfigs, 1, "As for tune");
    applies.seconds("--max-seconds", arguments->maxSeconds, 0.01, "As for tune");
    applies.seconds("--timeout", arguments->timeout, 0.01, "As for tune");
    applies.count("--seed", arguments->seed, 0, "As for tune");
    arguments->addTo(applies);
    applies.footer(
        "The exit status is the program's own.\nExample: ndtune apply --table tuned.json -- ./app input.png");
    applies.action([arguments] { return applyCommand(*arguments); });
}

} // namespace ndtune
