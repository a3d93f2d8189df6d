#pragma once

#include "engine/problem/problem.h"
#include "engine/session/target.h"

namespace ndtune {

/// Whether the file lies in a capture folder.
bool isCapturedProblem(const std::string& path);

/// Loads such a problem so that neither it nor its program reads anything outside that folder, apart from the inputs
/// that the user names. Throws InputError.
Problem loadCapturedProblem(const ProblemRequest& request);

/// A capture's problem files, by falling share of device time. Throws InputError, with the reason, where it has none.
std::vector<std::string> capturedProblems(const std::string& folder);

/// Adds a stage for each distinct launch.
void describeCapture(TargetSummary& summary);

} // namespace ndtune
