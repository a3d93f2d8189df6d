#include "engine/session/loading.h"

#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "engine/exchange/peerresults.h"
#include "engine/exchange/t1problem.h"
#include "engine/problem/parameterspace.h"
#include "engine/session/capturetarget.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace fs = std::filesystem;

namespace {

/// The restated text takes the file's place, so the runner reads an ordinary problem.
std::shared_ptr<const Problem> loadT1(const ProblemRequest& request)
{
    FileStore files;
    files.add(request.path, readT1Problem(request.path).toml);
    try {
        return std::make_shared<const Problem>(loadProblem(request, std::move(files)));
    } catch (const InputError& error) {
        if (error.file() != request.path)
            throw;
        // The line is one of the restated text.
        throw InputError(request.path, 0, error.cause());
    }
}

} // namespace

std::vector<std::string> builtinPaths()
{
    std::vector<std::string> paths;
    std::error_code error;
    for (const auto& family :
         fs::directory_iterator(fs::weakly_canonical(installedPath("share/ndtune/kernels"), error), error)) {
        for (const auto& file : fs::directory_iterator(family.path(), error)) {
            if (file.path().extension() == ".toml")
                paths.push_back(file.path());
        }
    }
    std::ranges::sort(paths, {}, [](const std::string& path) { return fs::path(path).stem().string(); });
    return paths;
}

std::string targetPath(const std::string& target)
{
    std::error_code error;
    // A folder or a program that happens to share a built-in kernel's name must not hide it.
    if (isIdentifier(target)) {
        for (const auto& path : builtinPaths()) {
            if (fs::path(path).stem() == target)
                return path;
        }
    }
    if (fs::exists(target, error))
        return target;
    throw InputError(target, 0,
                     isIdentifier(target) ? "is neither a file nor a built-in kernel; 'ndtune kernels' lists those"
                                          : "cannot be read: " + systemMessage(error ? error.value() : ENOENT));
}

TargetKind targetKind(const std::string& path)
{
    std::error_code error;
    if (fs::is_directory(path, error))
        return TargetKind::Capture;
    const std::string ending = lowerCase(fs::path(path).extension().string());
    return ending == ".csv" || ending == ".tsv" || ending == ".txt" ? TargetKind::RecordedSpace : TargetKind::Problem;
}

std::shared_ptr<const Problem> loadTarget(const TargetRequest& request)
{
    const std::string path = targetPath(request.target);
    if (targetKind(path) == TargetKind::RecordedSpace)
        throw InputError(path, 0, "is a recorded space, which has times but no kernel to launch");
    if (targetKind(path) == TargetKind::Capture)
        throw InputError(path, 0, "is a folder; name a problem file in it");
    if (fs::path(path).extension() == ".cl")
        throw InputError(path, 0, "is a kernel's source; 'ndtune new " + path + "' writes a problem file for it");
    if (isCapturedProblem(path))
        return std::make_shared<const Problem>(loadCapturedProblem({path, request.settings, request.inputs}));
    if (isT1Problem(path))
        return loadT1({path, request.settings, request.inputs});
    if (isPeerResults(path))
        throw InputError(
            path, 0,
            "holds another tuner's results and no kernel; 'ndtune export --to csv' makes a recorded space of them");
    return std::make_shared<const Problem>(loadProblem({path, request.settings, request.inputs}));
}

TargetRequest anchored(TargetRequest request)
{
    if (targetPath(request.target) == request.target)
        request.target = fs::absolute(request.target);
    for (auto& [buffer, file] : request.inputs)
        file = fs::absolute(file);
    return request;
}

Values firstParameters(const Problem& problem, const DeviceInfo& device)
{
    const Variables variables = problem.variables(device);
    Values values = problem.parameterValues(variables);
    if (brokenConstraint(problem, variables) != nullptr) {
        const ParameterSpace legal = enumerateParameters(problem, variables, slots::parameters);
        for (std::size_t axis = 0; axis < legal.axes.size(); ++axis)
            values[legal.axes[axis].name] = legal.axes[axis].values[legal.indices[axis]];
    }
    return values;
}

} // namespace ndtune
