#pragma once

#include "engine/search/runinfo.h"

#include <string>
#include <vector>

namespace ndtune {

/// A T1 problem, restated in NDTune's terms.
struct T1Problem {
    std::string toml; ///< a problem file, which names other files by their absolute paths
    Budget budget;
    std::vector<std::string> warnings; ///< what the file asks for and does not get
};

/// Judged by the file's content. False where it cannot be read.
bool isT1Problem(const std::string& path);

/// Kernel Tuner's ProblemSize. Empty in KTT's dialect. Throws InputError.
std::vector<Value> t1ProblemSize(const std::string& path);

/// Reads KTT's dialect, and that of Kernel Tuner, which is known by its ProblemSize. Throws InputError, also for a
/// kernel in any language but OpenCL.
T1Problem readT1Problem(const std::string& path);

} // namespace ndtune
