#pragma once

#include "engine/session/runnerexecutor.h"

namespace ndtune {

/// Makes the probe's launches. A kernel may rightly crash or hang on altered data, and the counts are then zeros.
std::vector<std::uint64_t> runProbe(RunnerClient& runner, const message::RunProbe& request,
                                    const std::stop_token& stop);

/// Launches each searched stage of a pipeline alone, and objects to the first that does no work. The others' output
/// would hide that. It leaves the runner with another selection. Throws Stopped.
std::optional<Inconclusive> objectToIdleStage(RunnerClient& runner, const TuningUnit& unit,
                                              const Configuration& baseline, double timeoutSeconds,
                                              const std::stop_token& stop);

} // namespace ndtune
