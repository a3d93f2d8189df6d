#include "engine/program/profile.h"

#include "engine/base/figuretext.h"
#include "engine/capture/launchkey.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

namespace ndtune {

namespace {

void addLaunch(KernelProfile& kernel, const CapturedLaunch& launch)
{
    if (kernel.launches.empty())
        kernel = {.id = kernelIdOf(launch),
                  .keys = launchKeyPattern(launch.kernel, launch.lws, launch.key),
                  .name = launch.kernel,
                  .device = launch.device,
                  .minGws = launch.gws,
                  .arguments = launch.arguments};
    kernel.launches.push_back(launch);
    kernel.count += launch.count;
    kernel.deviceMs += launch.steadyMs();
    kernel.arguments.merge(launch.arguments);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        kernel.minGws[axis] = std::min(kernel.minGws[axis], launch.gws[axis]);
        kernel.maxGws[axis] = std::max(kernel.maxGws[axis], launch.gws[axis]);
    }
}

/// Adds the programs of the launches, or only of those that came from a binary.
void addProgramTags(std::vector<std::string>& tags, const Capture& capture, bool onlyBinaries)
{
    for (const CapturedLaunch& launch : capture.launches) {
        const auto key = parseLaunchKey(launch.key);
        if (key && (launch.fromBinary || !onlyBinaries) && std::ranges::count(tags, key->program.text()) == 0)
            tags.push_back(key->program.text());
    }
}

/// Nothing where there are no such binaries, or the program cannot do without them.
std::optional<ObservedRun> runFromSources(const ProgramJob& job, const Capture& usual,
                                          const std::vector<std::string>& programs)
{
    if (programs.empty())
        return std::nullopt;
    const auto kernelNames = [](const Capture& capture) {
        std::set<std::string> names;
        for (const CapturedLaunch& launch : capture.launches)
            names.insert(launch.kernel);
        return names;
    };
    try {
        ObservedRun run = job.run({.record = LayerSettings::Record::Profile, .sourcePrograms = programs});
        // Some programs fall back to the CPU instead.
        if (kernelNames(run.capture) == kernelNames(usual))
            return run;
        return std::nullopt;
    } catch (const ProgramFailed&) {
        return std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

std::string KernelProfile::sizesText() const
{
    const unsigned dimensions = launches.front().dimensions;
    if (minGws == maxGws)
        return sizeText(maxGws, dimensions);
    const bool isRough = std::ranges::any_of(launches, &CapturedLaunch::coversSimilarSizes);
    return (isRough ? "about " : "") + sizeText(minGws, dimensions) + " to " + sizeText(maxGws, dimensions);
}

std::string kernelIdOf(const CapturedLaunch& launch)
{
    return launchKeyPattern(launch.kernel, launch.lws, launch.key) + " on " + launch.device;
}

std::vector<KernelProfile> groupByKernel(const Capture& first, const Capture& second)
{
    std::map<std::pair<std::string, std::string>, const CapturedLaunch*> earlier;
    for (const CapturedLaunch& launch : first.launches)
        earlier[{launch.key, launch.device}] = &launch;
    std::map<std::string, KernelProfile> byId;
    double totalMs = 0;
    for (CapturedLaunch launch : second.launches) {
        if (const auto same = earlier.find({launch.key, launch.device}); same != earlier.end()) {
            launch.arguments.merge(same->second->arguments);
            if (same->second->count == launch.count && same->second->steadyMs() > 0)
                launch.deviceMs = std::min(launch.deviceMs, launch.firstLaunchExtraMs + same->second->steadyMs());
        }
        totalMs += launch.steadyMs();
        addLaunch(byId[kernelIdOf(launch)], launch);
    }
    std::vector<KernelProfile> kernels;
    for (auto& [id, kernel] : byId) {
        kernel.share = totalMs > 0 ? kernel.deviceMs / totalMs : 0;
        std::ranges::stable_sort(kernel.launches, std::greater(), &CapturedLaunch::steadyMs);
        kernels.push_back(std::move(kernel));
    }
    std::ranges::stable_sort(kernels, std::greater(), &KernelProfile::deviceMs);
    return kernels;
}

ProgramProfile profileProgram(ProgramJob& job)
{
    const LayerSettings settings{.record = LayerSettings::Record::Profile};
    job.observer.stepped({OptimizeStep::Profile, 1, 2});
    const ObservedRun first = job.run(settings);

    job.observer.stepped({OptimizeStep::Profile, 2, 2});
    ObservedRun second = job.run(settings);
    job.output.addWithoutTable(second.output);
    job.output.addUnusualRun(first.output);
    ProgramProfile profile{.wallMs = 1000 * std::min(first.wallSeconds, second.wallSeconds),
                           .warnings = second.capture.warnings};
    // Only a source can be analysed and rewritten. Building it also gives the launches their source's keys.
    std::vector<std::string> binaries;
    addProgramTags(binaries, second.capture, true);
    if (const auto fromSources = runFromSources(job, second.capture, binaries)) {
        // The program may have saved new binaries, which have their sources' tags.
        profile.sourcePrograms = binaries;
        addProgramTags(profile.sourcePrograms, fromSources->capture, false);
        profile.kernels = groupByKernel(second.capture, fromSources->capture);
    } else {
        profile.kernels = groupByKernel(first.capture, second.capture);
    }
    for (const KernelProfile& kernel : profile.kernels)
        profile.deviceMs += kernel.deviceMs;
    return profile;
}

} // namespace ndtune
