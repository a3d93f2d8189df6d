#include "engine/session/loading.h"

#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "engine/exchange/t1problem.h"
#include "engine/problem/parameterspace.h"
#include "engine/session/capturetarget.h"
#include "engine/session/filekind.h"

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

/// A file that is no target at all goes to the reader that can best say what it lacks.
TargetKind asTargetKind(FileKind kind)
{
    if (kind == FileKind::RecordedSpace || kind == FileKind::OtherCsv)
        return TargetKind::RecordedSpace;
    return kind == FileKind::Folder ? TargetKind::Capture : TargetKind::Problem;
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

TargetKind targetKind(const TargetRequest& request)
{
    return request.problem ? TargetKind::Problem : asTargetKind(fileKind(targetPath(request.target)));
}

std::shared_ptr<const Problem> loadTarget(const TargetRequest& request)
{
    if (request.problem)
        return request.problem;
    const ProblemRequest problem{targetPath(request.target), request.settings, request.inputs};
    const std::string& path = problem.path;
    const FileKind kind = fileKind(path);
    if (asTargetKind(kind) == TargetKind::RecordedSpace)
        throw InputError(path, 0, "is a recorded space, which has times but no kernel to launch");
    if (kind == FileKind::Folder)
        throw InputError(path, 0, "is a folder; name a problem file in it");
    if (kind == FileKind::KernelSource)
        throw InputError(path, 0, "is a kernel's source; 'ndtune new " + path + "' writes a problem file for it");
    if (isCapturedProblem(path))
        return std::make_shared<const Problem>(loadCapturedProblem(problem));
    if (kind == FileKind::T1Problem)
        return loadT1(problem);
    if (kind == FileKind::PeerResults)
        throw InputError(
            path, 0,
            "holds another tuner's results and no kernel; 'ndtune export --to csv' makes a recorded space of them");
    return std::make_shared<const Problem>(loadProblem(problem));
}

TargetRequest withProblem(TargetRequest request)
{
    request.problem.reset();
    if (targetKind(request) == TargetKind::Problem)
        request.problem = loadTarget(request);
    return request;
}

TargetRequest anchored(TargetRequest request)
{
    if (std::ranges::none_of(builtinPaths(), [&](const fs::path& path) { return path.stem() == request.target; }))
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
