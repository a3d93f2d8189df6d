#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/interruption.h"
#include "engine/cli/optimizeterminal.h"
#include "engine/cli/programoptions.h"
#include "engine/program/acloptimize.h"
#include "engine/program/optimize.h"

#include <algorithm>
#include <memory>

namespace ndtune {

namespace {

struct OptimizeArguments : ProgramOptions {
    OptimizeOptions options;
    std::string aclTable;
    std::optional<std::uint64_t> runs, seed;
    bool verbose = false;
};

OptimizeReport runOptimize(const OptimizeArguments& arguments, const ProgramCommand& command)
{
    OptimizeOptions options = arguments.options;
    const bool isAcl = !arguments.aclTable.empty();
    if (isAcl == !options.table.empty())
        throw InputError("name either a JSON table with --table, or one of ACL's with --acl-table");
    if (isAcl && (!options.overrides.empty() || (options.rewrites != "all" && options.rewrites != "none")))
        throw InputError("--rewrite and --override go with --table: ACL's table holds only local sizes");
    if (isAcl)
        options.table = arguments.aclTable;
    options.capture = arguments.captureOptions();
    options.seed = arguments.seed.value_or(options.seed);
    if (arguments.runs)
        options.runs = checkedRunCount(*arguments.runs);
    requireFolderOf(options.table);

    const Interruption interruption;
    OptimizeReport report;
    {
        OptimizeTerminal terminal(arguments.verbose);
        report = isAcl ? optimizeAclTable(command, options, terminal, interruption.token())
                       : optimizeProgram(command, options, terminal, interruption.token());
    }
    Comparison& comparison = report.comparison;
    std::ranges::for_each(comparison.warnings, printWarning);
    if (comparison.stopped) {
        printNote(optimizeSummary(report).front());
        comparison.status = interruption.exitStatus();
    } else if (!comparison.failure.empty()) {
        if (!comparison.lastOutput.empty())
            printNote(std::string(trimmed(comparison.lastOutput)));
        printError(optimizeSummary(report).front());
        comparison.status = comparison.status != 0 ? comparison.status : 1;
    } else if (!arguments.json) {
        std::ranges::for_each(isAcl ? aclSummary(report) : optimizeSummary(report), printLine);
    }
    return report;
}

} // namespace

void addOptimizeCommand(Command program)
{
    const auto arguments = std::make_shared<OptimizeArguments>();
    OptimizeOptions& options = arguments->options;
    Command command =
        program.subcommand("optimize", "Make a program faster: profile it, tune its kernels and check the result");
    command.text("--table", options.table, "FILE", "The JSON table to make or add to");
    command.text("--acl-table", arguments->aclTable, "FILE",
                 "Or an ACL table to retune, which is {table} in the program's arguments");
    command.text("--rewrite", options.rewrites, "NAMES",
                 "all (the default), none, or some of noalias, constants, coarsen, reorder, unroll and options");
    command.seconds("--max-seconds", options.maxSeconds, 0.01,
                    "The budget of all searches together (default: 30 or more)");
    command.texts("--check", options.checkFiles, "FILE", "A file that the program writes, which must stay the same");
    command.texts("--override", options.overrides, "PATTERN",
                  "Replace the program's own local size for these kernels, although they may depend on it");
    command.text("--out", arguments->out, "DIR", "Keep the captured launches and the report in this folder");
    command.count("--runs", arguments->runs, 2, "Runs each way in a comparison (default: as many as the noise needs)");
    command.seconds("--timeout", options.timeoutSeconds, 0.01, "The limit on one launch in a search");
    command.count("--seed", arguments->seed, 0, "Seeds the searches (default: 1)");
    command.flag("--verbose", arguments->verbose, "Show each search's log");
    arguments->addTo(command);
    command.footer("The program is run many times, with no input and its output hidden.\n"
                   "Example: ndtune optimize --table tuned.json --check out.png -- ./app in.png out.png");
    command.action([arguments] {
        return arguments->run([&](const ProgramCommand& words) { return runOptimize(*arguments, words); });
    });
}

} // namespace ndtune
