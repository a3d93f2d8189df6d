#include "engine/analyser/tracer.h"

#include "engine/analyser/traceaxes.h"
#include "engine/analyser/tracebuiltins.h"
#include "engine/analyser/tracefigures.h"
#include "engine/analyser/tracehazards.h"
#include "engine/analyser/tracesampling.h"
#include "engine/analyser/tracetraffic.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include <unistd.h>

namespace ndtune {

namespace {

/// The user's own settings for Oclgrind must not change an answer.
void configureOclgrind()
{
    std::vector<std::string> names;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (const std::string_view text = *variable; text.starts_with("OCLGRIND_"))
            names.emplace_back(text.substr(0, text.find('=')));
    }
    for (const std::string& name : names)
        ::unsetenv(name.c_str());
    // Otherwise it makes a list of all groups of the launch.
    ::setenv("OCLGRIND_QUICK", "1", 1);
}

/// False where the launch is too large for what is left of the budget, or cannot be run.
bool runWholeLaunch(oclgrind::Context& context, TraceMemory& memory, const TracedLaunch& launch, std::int64_t& budget)
{
    constexpr std::int64_t costOfBuild = 400'000;
    constexpr std::int64_t leastCostOfItem = 30;
    if (!launch.source || launch.isSliced || launch.isRepeated ||
        static_cast<std::int64_t>(volume(launch.gws)) > (budget - costOfBuild) / leastCostOfItem)
        return false;
    budget -= costOfBuild;
    bool isWhole = true;
    try {
        TracedKernel kernel(context, memory, launch);
        const Size3 counts = kernel.groupCounts();
        kernel.withLocalSize(kernel.localSize(), [&] {
            for (std::uint64_t number = 0; isWhole && number < volume(counts); ++number) {
                const Size3 id{number % counts[0], number / counts[0] % counts[1], number / counts[0] / counts[1]};
                const auto left = budget - static_cast<std::int64_t>(kernel.spent());
                isWhole = left > 0 && !kernel.runGroup(id, {static_cast<std::uint64_t>(left)}).cutShort;
            }
        });
        budget -= static_cast<std::int64_t>(kernel.spent());
    } catch (const Error&) {
        isWhole = false;
    }
    if (!isWhole)
        memory.undo();
    memory.keep();
    return isWhole;
}

std::size_t rootMemory(const TraceRequest& request, std::size_t index)
{
    return request.memory[index].parent ? rootMemory(request, *request.memory[index].parent) : index;
}

/// Returns the memory that they would have written but did not.
std::set<std::size_t> runEarlierStages(oclgrind::Context& context, TraceMemory& memory, const TraceRequest& request)
{
    std::int64_t budget = 3'000'000;
    std::set<std::size_t> unknown;
    for (const TracedLaunch& launch : request.earlier) {
        const bool hasInput = std::ranges::none_of(launch.arguments, [&](const TracedArgument& argument) {
            return argument.kind == TracedArgument::Kind::Memory &&
                   unknown.contains(rootMemory(request, argument.number));
        });
        if (hasInput && runWholeLaunch(context, memory, launch, budget))
            continue;
        for (const std::size_t index : launch.mayWrite)
            unknown.insert(rootMemory(request, index));
    }
    return unknown;
}

std::vector<std::string> readAmong(const std::set<std::size_t>& unknown, const TraceLog& log,
                                   const TraceRequest& request)
{
    std::set<std::string> names;
    for (std::size_t site = 0; site < log.sites.size(); ++site) {
        const auto& memory = log.targets[site].memory;
        if (memory && log.sites[site].kind != AccessKind::Store && unknown.contains(rootMemory(request, *memory)))
            names.insert(log.sites[site].buffer);
    }
    return {names.begin(), names.end()};
}

} // namespace

TraceProfile runTrace(const TraceRequest& request)
{
    configureOclgrind();
    oclgrind::Context context;
    removeStandardPlugins(context);
    installTraceBuiltins(context);
    TraceMemory memory(context, request.memory);
    TracedKernel kernel(context, memory, request.launch);
    const KernelCode& code = kernel.code();
    const bool dataSteers = code.branchesOnData || code.addressesFromData;
    const auto unknown = dataSteers ? runEarlierStages(context, memory, request) : std::set<std::size_t>();
    runSampleOfGroups(kernel, request.warp.lanes);

    TraceProfile profile{.trace = {.gws = request.launch.gws,
                                   .lws = kernel.localSize(),
                                   .usesGroup = code.usesGroup || kernel.localBytes() != 0,
                                   .groups = volume(kernel.groupCounts()),
                                   .guessedBuffers = readAmong(unknown, kernel.log(), request)},
                         .kernelPlace = code.place,
                         .localBytes = kernel.localBytes(),
                         .hasBarriers = code.hasBarriers};
    countTraffic(kernel.log(), request, profile.trace);
    countFigures(kernel.log(), code, request.warp, profile);
    if (request.withAxes && !code.hasBarriers && profile.localBytes == 0)
        profile.axes = sampleAxes(kernel, request.warp.lanes);
    profile.trace.hazards = findHazards(kernel, memory, !profile.trace.guessedBuffers.empty());
    return profile;
}

} // namespace ndtune
