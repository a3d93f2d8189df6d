#pragma once

#include "engine/program/optimizeobserver.h"
#include "engine/program/optimizeoptions.h"
#include "engine/program/optimizereport.h"

#include <stop_token>

namespace ndtune {

/// Profiles the program, tunes the kernels that matter, and saves the rows with which the program itself is faster and
/// gives the same output. It runs the program many times, with no input; `command.output`, if set, hears its output.
///
/// Where the program fails or a stop is requested, the report says so and the table is unchanged. After a stop, the
/// same call resumes. Throws InputError for unusable options, CannotStart, or Error.
OptimizeReport optimizeProgram(const ProgramCommand& command, const OptimizeOptions& options,
                               OptimizeObserver& observer, const std::stop_token& stop = {});

} // namespace ndtune
