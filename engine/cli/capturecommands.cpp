#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/capture/capturejson.h"
#include "engine/capture/childprocess.h"
#include "engine/capture/folder.h"
#include "engine/capture/layersettings.h"
#include "engine/capture/summary.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/interruption.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>

#include <fcntl.h>
#include <unistd.h>

namespace ndtune {

namespace {

constexpr std::uint64_t defaultRuns = 10;
constexpr std::uint64_t maxRuns = 10'000;

struct Arguments {
    std::vector<std::string> program;
    std::string out, list, table, maxBytes, report;
    std::vector<std::string> kernels;
    bool json = false;
    bool tuneNew = false;
    bool compare = false;
    std::optional<std::uint64_t> runs;
    /// Passed on to 'ndtune tune'.
    std::string mode;
    std::optional<std::uint64_t> maxLaunches, maxConfigs, seed;
    std::optional<double> maxSeconds, timeout;

    CaptureOptions captureOptions() const
    {
        const auto bytes = maxBytes.empty() ? CaptureOptions::defaultMaxBytes : parseByteCount(maxBytes);
        if (!bytes)
            throw InputError("--max-bytes takes a size such as 512M, not " + inQuotes(maxBytes));
        return {out, kernels, *bytes};
    }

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

void requireFolderOf(const std::string& file)
{
    const auto folder = std::filesystem::absolute(file).parent_path();
    if (std::error_code error; !std::filesystem::is_directory(folder, error))
        throw InputError(file, 0, "cannot be written: there is no folder " + folder.string());
}

/// A run can be long, so what would spoil its report is found first. Standard output is the program's.
template <typename Work>
int runReported(const Arguments& arguments, Work work)
{
    if (arguments.program.empty())
        throw InputError("name the program to run after --");
    if (!arguments.report.empty())
        requireFolderOf(arguments.report);
    try {
        const auto result = work(ProgramCommand{arguments.program});
        try {
            if (!arguments.report.empty())
                replaceFile(arguments.report, dumpJson(toJson(result), 2) + "\n");
        } catch (const Error& error) {
            printError(error.what());
        }
        if (arguments.json)
            printJson(toJson(result));
        return result.status;
    } catch (const CannotStart& error) {
        printError(error.what());
        return error.status();
    }
}

void printOutcome(const ProgramRun& run, const std::vector<std::string>& summary)
{
    std::ranges::for_each(run.capture.warnings, printWarning);
    if (run.signal != 0)
        printWarning(formatText("the program was ended by signal {} ({})", run.signal, ::strsignal(run.signal)));
    (run.capture.launches.empty() ? printWarning : printNote)(join(summary, "\n"));
}

int listCapture(const Arguments& arguments)
{
    if (!arguments.out.empty() || !arguments.program.empty())
        throw InputError("--list reads an earlier capture, so it takes neither --out nor a program");
    const Capture capture = readCapture(arguments.list);
    std::ranges::for_each(capture.warnings, printWarning);
    if (arguments.json) {
        printJson(toJson(capture));
        return 0;
    }
    std::ranges::for_each(captureSummary(capture, SIZE_MAX), printLine);
    if (std::ranges::any_of(capture.launches, [](const auto& launch) { return launch.use != RowUse::NoTable; }))
        std::ranges::for_each(applySummary(capture, SIZE_MAX), printLine);
    return 0;
}

ProgramRun capture(const Arguments& arguments, const ProgramCommand& command)
{
    if (arguments.out.empty())
        throw InputError("name the capture's folder with --out");
    const bool adds = isCaptureFolder(arguments.out) && !captureLogs(arguments.out).empty();
    const ProgramRun run = runCaptured(command, arguments.captureOptions());
    printOutcome(run, captureSummary(run.capture));
    if (adds)
        printNote("This run was added to the earlier capture in that folder, whose problem files were kept.");
    // With its slash, the folder cannot be taken for a built-in kernel.
    if (!run.capture.problemPaths().empty())
        printNote("Next: " + joinShellWords({"ndtune", "tune", std::filesystem::path(arguments.out) / "", "--table",
                                             "tuned.json"}));
    return run;
}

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

void tuneNewLaunches(const Arguments& arguments, const ProgramRun& run)
{
    std::map<std::string, std::vector<std::string>> problemsOfDevice;
    for (const CapturedLaunch& launch : run.capture.launches) {
        if (launch.use == RowUse::Missed && launch.problemPath.empty())
            printWarning(formatText("{} is not tuned: {}", launch.key, launch.whyNotReplayed));
        else if (launch.use == RowUse::Missed)
            problemsOfDevice[launch.device].push_back(std::filesystem::absolute(launch.problemPath));
    }
    if (!problemsOfDevice.empty() && (run.signal == SIGINT || run.signal == SIGTERM || run.signal == SIGHUP)) {
        printNote("The program was interrupted, so nothing is tuned.");
        return;
    }
    for (const auto& [device, problems] : problemsOfDevice) {
        printNote(formatText("Tuning {} new {} on {}", problems.size(), problems.size() == 1 ? "launch" : "launches",
                             device));
        std::vector<std::string> words = arguments.tuneOptions();
        words.insert(words.end(), {"--table=" + arguments.table, "--device=" + device});
        words.insert(words.end(), problems.begin(), problems.end());
        if (runTune(words) != 0)
            printWarning("not every new launch was tuned");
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
        if (temporary)
            launch.problemPath.clear();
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
        return runReported(arguments, [&](const ProgramCommand& command) { return compare(arguments, command); });
    return runReported(arguments, [&](const ProgramCommand& command) { return applyTable(arguments, command); });
}

void addSharedOptions(Command command, Arguments& arguments)
{
    command.texts("--kernel", arguments.kernels, "PATTERN", "Keep copies of these kernels only; * and ? are wildcards");
    command.text("--max-bytes", arguments.maxBytes, "SIZE", "The most content to store, such as 512M (default 2G)");
    command.flag("--json", arguments.json, "Print the report as JSON, after the program's own output");
    command.text("--report", arguments.report, "FILE", "Write the report to a file as JSON");
    command.texts("PROGRAM", arguments.program, "PROGRAM", "After --, the program and its arguments");
}

} // namespace

void addCaptureCommands(Command program)
{
    const auto arguments = std::make_shared<Arguments>();

    Command captures = program.subcommand("capture", "Run a program, and keep its kernel launches as problems to tune");
    captures.text("--out", arguments->out, "DIR", "A new or empty folder, or an earlier capture to add to");
    captures.text("--list", arguments->list, "DIR", "List an earlier capture instead");
    addSharedOptions(captures, *arguments);
    captures.footer("The exit status is the program's own.\nExample: ndtune capture --out launches -- ./app input.png");
    captures.action([arguments] {
        if (!arguments->list.empty())
            return listCapture(*arguments);
        return runReported(*arguments, [&](const ProgramCommand& command) { return capture(*arguments, command); });
    });

    Command applies = program.subcommand("apply", "Run a program with a table's local sizes");
    applies.text("--table", arguments->table, "FILE", "The tuning table", Command::Need::Required);
    applies.flag("--compare", arguments->compare, "Time the program with and without the table");
    applies.count("--runs", arguments->runs, 2, formatText("Runs each way in a comparison (default {})", defaultRuns));
    applies.flag("--tune-new", arguments->tuneNew, "Capture the launches that have no row, and tune them afterwards");
    applies.text("--out", arguments->out, "DIR", "Keep the new launches in this folder");
    applies.choice("--mode", arguments->mode, {"auto", "rapid", "normal", "exhaustive", "full"}, "As for tune");
    applies.count("--max-launches", arguments->maxLaunches, 1, "As for tune");
    applies.count("--max-configs", arguments->maxConfigs, 1, "As for tune");
    applies.seconds("--max-seconds", arguments->maxSeconds, 0.01, "As for tune");
    applies.seconds("--timeout", arguments->timeout, 0.01, "As for tune");
    applies.count("--seed", arguments->seed, 0, "As for tune");
    addSharedOptions(applies, *arguments);
    applies.footer(
        "The exit status is the program's own.\nExample: ndtune apply --table tuned.json -- ./app input.png");
    applies.action([arguments] { return applyCommand(*arguments); });
}

} // namespace ndtune
