#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/shellwords.h"
#include "engine/capture/capturejson.h"
#include "engine/capture/summary.h"
#include "engine/cli/applycommand.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/programoptions.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <set>

namespace ndtune {

namespace {

struct CaptureArguments : ProgramOptions {
    std::string list;
};

int listCapture(const CaptureArguments& arguments)
{
    if (!arguments.out.empty() || !arguments.program.empty())
        throw InputError("--list reads an earlier capture, so it takes neither --out nor a program");
    const Capture capture = readCapture(arguments.list);
    std::ranges::for_each(capture.warnings, printWarning);
    if (!arguments.report.empty())
        replaceFile(arguments.report, dumpJson(toJson(capture), 2) + "\n");
    if (arguments.json) {
        printJson(toJson(capture));
        return 0;
    }
    std::ranges::for_each(captureSummary(capture, SIZE_MAX), printLine);
    if (std::ranges::any_of(capture.launches, [](const auto& launch) { return launch.use != RowUse::NoTable; }))
        std::ranges::for_each(applySummary(capture, SIZE_MAX), printLine);
    return 0;
}

ProgramRun capture(const CaptureArguments& arguments, const ProgramCommand& command)
{
    if (arguments.out.empty())
        throw InputError("name the capture's folder with --out");
    const bool adds = isCaptureFolder(arguments.out) && !captureLogs(arguments.out).empty();
    const ProgramRun run = runCaptured(command, arguments.captureOptions());
    printOutcome(run, captureSummary(run.capture));
    if (adds)
        printNote("This run was added to the earlier capture in that folder, whose problem files were kept.");
    // Rows serve only the device that they were measured on, which need not be the one that tune would choose.
    std::set<std::string> devices;
    for (const CapturedLaunch& launch : run.capture.launches) {
        // With its slash, the folder cannot be taken for a built-in kernel.
        if (!launch.problemPath.empty() && devices.insert(launch.device).second)
            printNote("Next: " + joinShellWords({"ndtune", "tune", std::filesystem::path(arguments.out) / "", "--table",
                                                 "tuned.json", "--device", launch.device}));
    }
    return run;
}

} // namespace

void addCaptureCommands(Command program)
{
    const auto arguments = std::make_shared<CaptureArguments>();

    Command captures = program.subcommand("capture", "Run a program, and keep its kernel launches as problems to tune");
    captures.text("--out", arguments->out, "DIR", "A new or empty folder, or an earlier capture to add to");
    captures.text("--list", arguments->list, "DIR", "List an earlier capture instead");
    arguments->addTo(captures);
    captures.footer("The exit status is the program's own.\nExample: ndtune capture --out launches -- ./app input.png");
    captures.action([arguments] {
        if (!arguments->list.empty())
            return listCapture(*arguments);
        return arguments->run([&](const ProgramCommand& command) { return capture(*arguments, command); });
    });

    addApplyCommand(program);
    addOptimizeCommand(program);
}

} // namespace ndtune
