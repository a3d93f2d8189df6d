#pragma once

#include "engine/draft/kernelfile.h"
#include "engine/draft/problemdraft.h"

namespace ndtune {

/// Drafts a problem from the kernel's source, tries it under the analyser, and adjusts it until the kernel covers its
/// output in bounds, for a few seconds at most. Throws InputError, AnalyserError and Stopped.
ProblemDraft draftProblem(const KernelFile& file, const std::string& kernel, const std::stop_token& stop = {});

} // namespace ndtune
