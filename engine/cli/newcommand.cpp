#include "engine/base/error.h"
#include "engine/base/filepieces.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/draft/drafter.h"
#include "engine/problem/filestore.h"

#include <filesystem>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

struct NewArguments {
    std::string source;
    std::string kernel;
    std::string out;
    std::vector<std::string> includeFolders;
    std::vector<std::string> defines;
};

void reportDraft(const ProblemDraft& draft, const std::string& out)
{
    printNote(formatText("Wrote {}.{}", out, draft.trialNote.empty() ? "" : " " + draft.trialNote));
    for (const std::string& warning : draft.warnings)
        printWarning(warning);
    if (!draft.groupNote.empty())
        printNote(draft.groupNote);
    std::vector<std::string> guesses = guessesOf(draft);
    if (!draft.sizes.empty())
        guesses.insert(guesses.begin(), draft.sizes);
    if (!guesses.empty())
        printNote("These are guesses, marked GUESS in the file: " + join(guesses, ", ") + ".");
    printNote("Correct the file, then run: " + joinShellWords({"ndtune", "tune", out}));
}

int writeProblem(const NewArguments& arguments)
{
    std::vector<std::string> options;
    for (const std::string& definition : arguments.defines)
        options.push_back(defineOption(definition));
    const KernelFile file = readKernelFile({arguments.source, arguments.includeFolders, join(options, " ")});
    const std::string& kernel = file.kernel(arguments.kernel).name;
    const std::string out = arguments.out.empty() ? pathBeside(arguments.source, kernel + ".toml") : arguments.out;
    if (!isStream(out) && fs::is_regular_file(out))
        throw InputError(out, 0, "exists already; name another file with --out");
    const ProblemDraft draft = draftProblem(file, kernel);
    replaceFile(out, problemText(draft, isStream(out) ? "" : pathBeside(out, "")));
    reportDraft(draft, out);
    return 0;
}

} // namespace

void addNewCommand(Command program)
{
    const auto arguments = std::make_shared<NewArguments>();
    Command command = program.subcommand("new", "Write a first problem file for a kernel of a .cl file");
    command.text("SOURCE", arguments->source, "", "The .cl file", Command::Need::Required);
    command.text("--kernel", arguments->kernel, "NAME", "The kernel, where the file has several");
    command.texts("-I", arguments->includeFolders, "DIR", "Look for includes in this folder too");
    command.texts("-D", arguments->defines, "NAME[=VALUE]", "Define a macro, as your build does");
    command.text("--out", arguments->out, "FILE", "The problem file (default: KERNEL.toml beside the source)");
    command.action([arguments] { return writeProblem(*arguments); });
}

} // namespace ndtune
