#pragma once

#include "engine/problem/problem.h"
#include "engine/session/target.h"

#include <memory>

namespace ndtune {

// These throw InputError.

/// The file or folder that a target names: a path that exists, else a built-in kernel's problem file.
std::string targetPath(const std::string& target);
TargetKind targetKind(const TargetRequest& request);

/// The problem that the request holds, or else the one that it names.
std::shared_ptr<const Problem> loadTarget(const TargetRequest& request);

/// The request with its problem read now, so that previews, searches, measurements and rows need not read it again. A
/// recorded space or a capture folder gets none.
TargetRequest withProblem(TargetRequest request);

/// With absolute paths, so that a journal can be reopened from any folder.
TargetRequest anchored(TargetRequest request);

/// The problem files of the built-in kernels, ordered by id.
std::vector<std::string> builtinPaths();

/// The baseline's parameters: the first values, or the first combination that satisfies the constraints.
Values firstParameters(const Problem& problem, const DeviceInfo& device);

} // namespace ndtune
