#pragma once

#include "engine/problem/problem.h"
#include "engine/space/launchrules.h"

#include <string>
#include <vector>

namespace ndtune {

// A problem's expressions evaluated for one device and one choice of parameters. Faults throw InputError.

struct MemoryPlan {
    bool present = false;
    ElementType type; ///< an image's is one channel's
    std::string channelType;
    std::uint64_t bytes = 0;
    std::uint64_t offset = 0; ///< in its parent
    std::uint64_t rowPitch = 0;
    /// Zero where a dimension is absent.
    std::uint64_t width = 0, height = 0, depth = 0, layers = 0;
    std::string layout; ///< empty where it is no picture

    std::uint64_t scalars() const { return bytes / sizeOf(type.scalar); }
    bool operator==(const MemoryPlan&) const = default;
};

MemoryPlan planMemory(const Problem& problem, std::size_t index, const Variables& variables);

/// Unused dimensions, and an empty list, are `fallback`.
Size3 evaluateSize(const std::vector<Expression>& sizes, const Variables& variables, std::uint64_t fallback);

/// The global size of the slice that the variables name, before any padding.
Size3 globalSize(const StageSpec& stage, const Variables& variables);
std::uint64_t sliceCount(const StageSpec& stage, const Variables& variables);

/// The size that the stage has without tuning: its `local`, its `default_local`, or else the driver's choice. A stage
/// whose arguments need to know the size gets a modest one that is legal.
Size3 ownLocalSize(const StageSpec& stage, const Variables& variables, const DeviceInfo& device);

void setLocalSize(Variables& variables, const Size3& lws);

/// The bytes of a local argument for a local size. For the driver's choice, the most that any size needs which the
/// rules allow and the device has room for.
std::uint64_t localArgumentBytes(const StageSpec& stage, const ArgumentSpec& argument, Variables variables,
                                 const LaunchRules& rules, const Size3& lws, std::uint64_t room);

/// The bytes of all local arguments, for the local size that the variables hold.
std::uint64_t localBytes(const StageSpec& stage, const Variables& variables);

/// " -DNAME=VALUE", as one word whatever blanks the value has.
std::string macroOption(const std::string& name, const Value& value, const Place& place);

/// The stage's options with its defines and parameters.
std::string buildOptions(const Problem& problem, const StageSpec& stage, const Variables& variables);

} // namespace ndtune
