#pragma once

#include "engine/data/bufferdata.h"
#include "engine/problem/problem.h"
#include "engine/space/configuration.h"
#include "engine/space/launchrules.h"

#include <string>
#include <vector>

namespace ndtune {

// What a tuner asks of the device that holds its problem, and what it hears back.

/// The stages that are timed together: one, or a whole pipeline.
struct Scope {
    std::size_t first = 0;
    std::size_t end = 0;
    bool coldCaches = false;

    bool operator==(const Scope&) const = default;
};

/// Everything that is left to decide about one pass through a problem.
struct Choice {
    Values parameters;
    std::vector<Size3> lws; ///< for each stage
    std::vector<int> wbsm;
};

/// Every stage at its own size.
Choice ownChoice(const Problem& problem, const DeviceInfo& device, const Values& parameters);

/// The stages of the scope whose local size is searched. The first takes a configuration's `lws`.
std::vector<std::size_t> freeStages(const Problem& problem, const Scope& scope);

/// Puts a configuration's sizes into a choice that has its parameters.
void applySizes(const Problem& problem, const Scope& scope, const Configuration& configuration, Choice& choice);

/// What only a build can tell of a stage.
struct StageFacts {
    KernelInfo kernel;
    bool nonUniformGroups = false;
    bool copiesImage = false; ///< it reads an image that the device cannot make from a buffer
};

/// The rules for a stage's launches, which let a size pass the kernel's reported limit.
LaunchRules stageRules(const StageSpec& stage, const Variables& variables, const DeviceInfo& device,
                       const StageFacts& facts);

/// Why a size breaks those rules or needs too much local memory. The variables must hold that size.
std::optional<std::string> whyStageCannotRun(const StageSpec& stage, const Variables& variables,
                                             const DeviceInfo& device, const StageFacts& facts, const Size3& lws);

struct StageReport {
    Size3 gws{};
    Size3 lws{};
    double ms = 0;
    std::uint64_t launches = 0;
    std::string fallback; ///< why the chosen size gave way to the stage's own
};

struct PassReport {
    std::vector<StageReport> stages;
    std::vector<BufferData> buffers;
};

/// One buffer around a launch. Only `before` has bytes where the launch does not write it.
struct BufferStates {
    BufferData before;
    BufferData expected;
    BufferData actual;
};

} // namespace ndtune
