#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/interruption.h"
#include "engine/cli/targetoptions.h"
#include "engine/cli/terminalobserver.h"
#include "engine/cli/tunereport.h"
#include "engine/rewrite/recipe.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "engine/session/campaign.h"
#include "engine/session/rewritefolder.h"
#include "engine/session/target.h"

#include <nlohmann/json.hpp>

namespace ndtune {

namespace {

struct RewriteArguments {
    std::string target;
    std::vector<std::string> steps;
    std::vector<std::string> moreSteps;
    std::vector<std::string> stages;
    std::string out;
    std::string table;
    TargetOptions shared;
    DeviceOptions devices;

    Campaign campaign() const
    {
        Campaign campaign{expandTarget(shared.request(target)), {devices.choice()}, {.retune = true}, table};
        TuneOptions& options = campaign.options;
        options.timeoutSeconds = shared.timeout.value_or(options.timeoutSeconds);
        options.buildTimeoutSeconds = shared.buildTimeout.value_or(options.buildTimeoutSeconds);
        options.aclRelease = shared.release();
        options.stages = stages;
        options.rewrite.recipe = toString(parseRecipe(join(steps, " ") + " " + join(moreSteps, " ")));
        if (options.rewrite.recipe.empty())
            throw InputError("these rewrites would change nothing");
        if (!out.empty() && campaign.targets.size() > 1)
            throw InputError(
                formatText("--out needs one problem, and this target stands for {}", campaign.targets.size()));
        return campaign;
    }
};

int rewrite(const RewriteArguments& arguments)
{
    const Interruption interruption;
    TerminalObserver observer(!arguments.shared.json);
    const auto [runs, error] = runCampaign(arguments.campaign(), observer, interruption.token());
    if (error)
        std::rethrow_exception(error);
    if (interruption.exitStatus() != 0)
        return interruption.exitStatus();
    if (arguments.shared.json)
        printJson(tuneJson(runs));
    for (const Run& run : runs) {
        if (!run.result->rewrite || !run.result->rewrite->winner)
            throw Error(run.info.kernel + " is not rewritten: the original must first give an output to compare with");
    }
    if (runs.empty())
        throw Error("the problem has no stage to rewrite");
    if (!arguments.out.empty())
        printNote("Wrote " + join(writeRewriteFolder(runs, arguments.out), ", "));
    for (const Run& run : runs) {
        if (arguments.out.empty() && arguments.table.empty() && !arguments.shared.json)
            printLine("\n" + run.result->rewrite->patch);
    }
    return 0;
}

} // namespace

void addRewriteCommand(Command program)
{
    const auto arguments = std::make_shared<RewriteArguments>();
    Command command = program.subcommand("rewrite", "Rewrite a kernel as you say, and check it against the original");
    command.text("TARGET", arguments->target, "", "A built-in kernel, a problem file or a capture folder",
                 Command::Need::Required);
    command.texts("--with", arguments->steps, "REWRITE",
                  "noalias, constants=ARGUMENT,..., coarsen=X,Y,Z, reorder=y,x,z, unroll=N or options=OPTION,...",
                  Command::Need::Required);
    command.texts("REWRITE", arguments->moreSteps, "", "Further rewrites, after one --with");
    command.text("--out", arguments->out, "DIR", "Write the source, a problem.toml that runs it, and rewrite.patch");
    command.text("--table", arguments->table, "FILE", "Save the rewritten kernel as a row, whatever its speed");
    command.texts("--stage", arguments->stages, "NAME", "Rewrite only this stage");
    arguments->shared.addTo(command);
    arguments->devices.addTo(command);
    command.footer("Without --out and --table, the patch is printed.\n\nExample:\n"
                   "  ndtune rewrite gemm.toml --with noalias --with coarsen=2,4,1 --out fast");
    command.action([arguments] { return rewrite(*arguments); });
}

} // namespace ndtune
