#pragma once

#include "engine/analyser/oclgrind.h"
#include "engine/analysis/trace.h"

#include <functional>

namespace ndtune {

/// An access that is about to be made.
struct MemoryEvent {
    const oclgrind::Memory& memory;
    AccessKind kind = AccessKind::Load;
    std::size_t address = 0;
    std::size_t bytes = 0;
    const std::uint8_t* stored = nullptr; ///< of a store
};

/// Removes Oclgrind's own checks, which print, and which take most of its time.
void removeStandardPlugins(oclgrind::Context& context);

/// Starts a launch, and lets `drive` make and step whichever of its groups it wants. No other group runs.
/// Throws Error where Oclgrind meets something that it cannot run.
void driveLaunch(oclgrind::Context& context, oclgrind::Kernel& kernel, std::size_t dimensions, const Size3& offset,
                 const Size3& gws, const Size3& lws, const std::function<void(const MemoryEvent&)>& onAccess,
                 const std::function<void(const oclgrind::KernelInvocation&)>& drive);

} // namespace ndtune
