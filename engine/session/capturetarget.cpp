#include "engine/session/capturetarget.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/capture/capture.h"
#include "engine/capture/compilerfiles.h"
#include "engine/capture/summary.h"
#include "engine/problem/reading.h"

#include <filesystem>

namespace ndtune {

namespace {

std::string folderOf(const std::string& path)
{
    return std::filesystem::absolute(path).parent_path();
}

/// All that can reach the compiler's command line, whatever values the parameters take.
std::string optionsOf(const Problem& problem, const StageSpec& stage)
{
    const auto requireConstant = [&](Slots used) {
        if (used != slots::none)
            stage.place.fail(
                "in a capture, options and defines cannot vary; use the parameters' own names in the source");
    };
    std::string options;
    for (const TextTemplate& text : stage.options) {
        requireConstant(text.slotsUsed());
        options += " " + text.expand();
    }
    for (const auto& [name, value] : stage.defines) {
        requireConstant(value.slotsUsed());
        options += " -D" + name + "=" + toString(value.value());
    }
    for (const Parameter& parameter : problem.parameters) {
        for (const Value& value : parameter.values)
            options += " -D" + parameter.name + "=" + toString(value);
    }
    return options;
}

} // namespace

bool isCapturedProblem(const std::string& path)
{
    return isCaptureFolder(folderOf(path));
}

Problem loadCapturedProblem(const ProblemRequest& request)
{
    FileStore files;
    for (const auto& [buffer, file] : request.inputs)
        files.read(file, maxInputBytes);
    files.confineTo(folderOf(request.path));
    Problem problem = loadProblem(request, std::move(files));
    for (const StageSpec& stage : problem.stages) {
        // What lies in the folder has been written out already.
        if (stage.program.kind == ProgramSpec::Kind::Source && sourceReadsFiles(*stage.program.content.bytes))
            throw InputError(stage.program.path, 0, "includes a file that is not in its capture's folder");
        if (const auto option = optionThatReadsFiles(optionsOf(problem, stage)))
            stage.place.fail("the option " + inQuotes(*option) + " could read a file outside the capture's folder");
    }
    return problem;
}

std::vector<std::string> capturedProblems(const std::string& folder)
{
    const Capture capture = readCapture(folder);
    std::vector<std::string> paths = capture.problemPaths();
    if (paths.empty())
        throw InputError(folder, 0, "has nothing to replay: " + join(captureSummary(capture), "\n"));
    return paths;
}

void describeCapture(TargetSummary& summary)
{
    const Capture capture = readCapture(summary.path);
    summary.description = captureSummary(capture, 0).front();
    summary.files = capture.problemPaths();
    for (const CapturedLaunch& launch : capture.launches)
        summary.stages.push_back({.name = launch.configId,
                                  .kernel = launch.kernel,
                                  .configId = launch.configId,
                                  .gws = launch.gws,
                                  .tunable = !launch.problemPath.empty()});
}

} // namespace ndtune
