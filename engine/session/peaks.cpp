#include "engine/session/peaks.h"

#include "engine/base/installation.h"
#include "engine/remote/runnerconnection.h"

#include <algorithm>
#include <bit>

namespace ndtune {

DevicePeaks measuredPeaks(Session& session, bool measureAgain, const std::stop_token& stop)
{
    const DeviceInfo device = session.device(stop);
    if (const auto cached = measureAgain ? std::nullopt : cachedPeaks(device))
        return *cached;

    const bool isCpu = device.type == "CPU";
    const bool hasDoubles = device.hasExtension("cl_khr_fp64");
    const std::uint64_t lanes = isCpu ? std::bit_floor(std::clamp<std::uint64_t>(device.floatLanes, 4, 16)) : 1;
    const std::uint64_t largest = std::min<std::uint64_t>(
        {isCpu ? 64U << 20 : 512U << 20, device.maxAllocationBytes, device.globalMemoryBytes / 8});
    TargetRequest target{installedPath("share/ndtune/resources/peaks/peaks.toml"),
                         {{"largest", std::to_string(largest)},
                          {"lanes", std::to_string(lanes)},
                          {"doubles", hasDoubles && !isCpu ? "true" : "false"}}};

    // A peak is the best of several times, since other work on the machine only ever adds to them.
    constexpr int passes = 5;
    std::vector<PipelinePass::Stage> stages = session.run(target, {}, nullptr, stop).stages;
    if (std::ranges::all_of(stages, [](const PipelinePass::Stage& stage) { return stage.ms <= 0; }))
        throw WorkFailed("the driver does not time its launches");
    for (int pass = 1; pass < passes; ++pass) {
        const PipelinePass again = session.run(target, {}, nullptr, stop);
        for (std::size_t index = 0; index < stages.size(); ++index)
            stages[index].ms = std::min(stages[index].ms, again.stages.at(index).ms);
    }

    // These agree with peaks.cl.
    constexpr double copiedBytes = 32;
    const double flopsOfItem = 2.0 * 8 * 256 * static_cast<double>(lanes);
    constexpr double shortestMs = 1e-4;
    DevicePeaks peaks;
    for (const PipelinePass::Stage& stage : stages) {
        const auto items = static_cast<double>(volume(stage.launch.gws));
        const double netMs = std::max(stage.ms - peaks.launchMs, shortestMs);
        if (stage.name == "launch")
            peaks.launchMs = stage.ms;
        else if (stage.name == "groups")
            peaks.groupMs = netMs / items;
        else if (stage.name.starts_with("copy"))
            peaks.copies.push_back({items * copiedBytes, peaks.launchMs + netMs});
        else if (stage.name == "floats" || stage.name == "doubles")
            (stage.name == "floats" ? peaks.gflops : peaks.doubleGflops) = items * flopsOfItem / netMs / 1e6;
    }
    // A CPU's vectors hold half as many doubles.
    if (isCpu && hasDoubles)
        peaks.doubleGflops = peaks.gflops / 2;
    cachePeaks(device, peaks);
    return peaks;
}

} // namespace ndtune
