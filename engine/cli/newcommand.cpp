#include "engine/base/error.h"
#include "engine/base/filepieces.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/problem/filestore.h"
#include "engine/problem/kernelfile.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

struct NewArguments {
    std::string source;
    std::string kernel;
    std::string out;
};

KernelSignature chooseKernel(const NewArguments& arguments)
{
    const auto kernels = findKernelsInFile(arguments.source);
    if (kernels.empty())
        throw InputError(arguments.source, 0, "declares no kernel");
    const auto found = std::ranges::find(kernels, arguments.kernel, &KernelSignature::name);
    if (found != kernels.end() || (kernels.size() == 1 && arguments.kernel.empty()))
        return found != kernels.end() ? *found : kernels.front();
    std::vector<std::string> names;
    for (const KernelSignature& kernel : kernels)
        names.push_back(kernel.name);
    const std::string missing = arguments.kernel.empty() ? "" : "has no kernel " + inQuotes(arguments.kernel) + "; ";
    throw InputError(arguments.source, 0, missing + "choose a kernel with --kernel: " + join(names, ", "));
}

int writeProblem(const NewArguments& arguments)
{
    const KernelSignature kernel = chooseKernel(arguments);
    const std::string out = arguments.out.empty() ? pathBeside(arguments.source, kernel.name + ".toml") : arguments.out;
    if (!isStream(out) && fs::is_regular_file(out))
        throw InputError(out, 0, "exists already; name another file with --out");
    ProblemDraft draft = draftProblem(kernel, arguments.source);
    draft.source =
        isStream(out) ? fs::path(arguments.source) : fs::proximate(arguments.source, fs::absolute(out).parent_path());
    replaceFile(out, problemText(draft));
    printNote(formatText("Wrote {}. Its sizes and values are guesses: correct them, then run: {}", out,
                         joinShellWords({"ndtune", "tune", out})));
    return 0;
}

} // namespace

void addNewCommand(Command program)
{
    const auto arguments = std::make_shared<NewArguments>();
    Command command = program.subcommand("new", "Write a first problem file for a kernel of a .cl file");
    command.text("SOURCE", arguments->source, "", "The .cl file", Command::Need::Required);
    command.text("--kernel", arguments->kernel, "NAME", "The kernel, where the file has several");
    command.text("--out", arguments->out, "FILE", "The problem file (default: KERNEL.toml beside the source)");
    command.action([arguments] { return writeProblem(*arguments); });
}

} // namespace ndtune
