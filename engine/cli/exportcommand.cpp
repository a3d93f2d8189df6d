#include "engine/base/error.h"
#include "engine/base/filepieces.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/program/optimizejson.h"
#include "engine/program/optimizepage.h"
#include "engine/session/export.h"
#include "engine/session/filekind.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace ndtune {

namespace {

struct ExportArguments {
    std::string input;
    std::string key;
    std::string device;
    std::string tolerance;
    ExportOptions options;
    bool json = false;
};

std::vector<const Run*> chosenRuns(const JournalContent& content, const ExportArguments& arguments)
{
    std::vector<const Run*> runs;
    for (const JournalledRun& each : content.runs) {
        const RunInfo& info = each.run.info;
        if (info.key.find(arguments.key) != std::string::npos &&
            lowerCase(info.device.name).find(lowerCase(arguments.device)) != std::string::npos)
            runs.push_back(&each.run);
    }
    if (content.runs.empty())
        throw InputError(arguments.input, 0, "holds no journal with runs");
    if (runs.empty()) {
        const RunInfo& first = content.runs.front().run.info;
        throw InputError(arguments.input, 0,
                         formatText("no run matches --key and --device; the first of {} is {} on {}",
                                    content.runs.size(), first.key, inQuotes(first.device.name)));
    }
    return runs;
}

JournalContent runsOf(const std::string& path)
{
    const FileKind kind = fileKind(path);
    if (std::error_code error;
        kind != FileKind::Journal && kind != FileKind::PeerResults && std::filesystem::is_regular_file(path, error))
        throw InputError(path, 0, "not an NDTune journal, nor the JSON results of CLBlast, Kernel Tuner, KTT or T4");
    return readRuns(path);
}

int runExport(ExportArguments arguments)
{
    if (!arguments.tolerance.empty()) {
        arguments.options.toleranceMs = parseReal(arguments.tolerance).value_or(-1);
        if (arguments.options.toleranceMs < 0)
            throw InputError("--tolerance-ms takes a number of at least 0, not " + inQuotes(arguments.tolerance));
    }
    if (arguments.options.path.empty())
        throw InputError("--out needs a path");
    if (std::error_code error; std::filesystem::equivalent(arguments.input, arguments.options.path, error))
        throw InputError(arguments.input, 0, "would be replaced by its own export; give --out another path");

    const JournalContent content = runsOf(arguments.input);
    for (const std::string& warning : content.warnings)
        printWarning(warning);
    const auto program =
        fileKind(arguments.input) == FileKind::Folder ? readOptimizeReport(arguments.input) : std::nullopt;
    if (program)
        arguments.options.preface = htmlOfProgram(*program);
    // A program of which nothing could be tuned still has its report.
    const auto runs = program && content.runs.empty() ? std::vector<const Run*>() : chosenRuns(content, arguments);
    const Exported exported = exportRuns(runs, arguments.options);
    for (const std::string& note : exported.notes)
        printNote(note);
    if (arguments.json) {
        printJson({{"files", exported.files}, {"notes", exported.notes}});
        return 0;
    }
    for (const std::string& file : exported.files)
        (isStream(file) ? printNote : printLine)("wrote " + file);
    return 0;
}

} // namespace

void addExportCommand(Command program)
{
    std::vector<std::string> names;
    std::string footer = "Formats:";
    for (const ExportFormat& format : exportFormats()) {
        names.push_back(format.name);
        footer += formatText("\n  {:<14}{}", format.name, format.description);
    }
    const auto arguments = std::make_shared<ExportArguments>();
    Command command = program.subcommand("export", "Write a journal's runs as a report, or in another tool's format");
    command.text("JOURNAL", arguments->input, "",
                 "A journal, a folder of them, or results of CLBlast, Kernel Tuner, KTT or T4",
                 Command::Need::Required);
    command.choice("--to", arguments->options.format, names, "The format", Command::Need::Required);
    command.text("--out", arguments->options.path, "PATH", "A file, or a folder for several", Command::Need::Required);
    command.text("--key", arguments->key, "TEXT", "Only the runs whose key contains this");
    command.text("--device", arguments->device, "TEXT", "Only the runs whose device's name contains this");
    command.text("--tolerance-ms", arguments->tolerance, "MS",
                 "gemm-tuner: keep the configs this near to the best (0.01)");
    command.text("--prefix", arguments->options.prefix, "NAME", "header: the start of its names (ndtune)");
    command.flag("--json", arguments->json, "Report as JSON");
    command.footer(footer);
    command.action([arguments] { return runExport(*arguments); });
}

} // namespace ndtune
