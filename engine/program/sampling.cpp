#include "engine/program/sampling.h"

#include <algorithm>
#include <functional>
#include <iterator>

namespace ndtune {

namespace {

constexpr std::size_t maxTunedSamples = 4;
/// Of the kernel's time: a sample that stands for less is not worth a search.
constexpr double leastSampleShare = 0.03;
/// One sample stands for the launches within this factor of its number of work-items.
constexpr double similarSizeFactor = 2.5;
/// Occurrences of one launch whose times differ by this factor do different work.
constexpr double otherWorkFactor = 4;

bool isWithin(double a, double b, double factor)
{
    return a < b * factor && b < a * factor;
}

/// The launch at the scalars that take most of its time, and perhaps at quite different ones.
std::vector<KernelSample> samplesOfLaunch(const CapturedLaunch& launch, double coveredMs)
{
    if (launch.arguments.varyingScalars.empty() || launch.durations.empty())
        return {{launch.key, 0, launch.steadyMs() / static_cast<double>(launch.count), coveredMs}};
    std::vector<DurationClass> classes = launch.durations;
    std::ranges::stable_sort(classes, std::greater(), &DurationClass::totalMs);
    const DurationClass& main = classes.front();
    // Early data is the least likely to have converged or overflowed.
    KernelSample sample{launch.key, main.firstOccurrence, main.meanMs, coveredMs};
    for (const DurationClass& each : classes) {
        if (isWithin(each.meanMs, main.meanMs, 2))
            sample.occurrence = std::min(sample.occurrence, each.firstOccurrence);
    }
    const auto other = std::ranges::find_if(classes, [&](const DurationClass& each) {
        return !isWithin(each.meanMs, main.meanMs, otherWorkFactor) && each.firstOccurrence != sample.occurrence;
    });
    if (other == classes.end())
        return {sample};
    return {sample, {launch.key, other->firstOccurrence, other->meanMs, other->totalMs, KernelSample::Role::Check}};
}

void takeCopies(SampledKernel& kernel, const std::vector<KernelSample>& wanted, const Capture& capture)
{
    for (KernelSample sample : wanted) {
        for (const CapturedLaunch& launch : capture.launches) {
            if (launch.device != kernel.profile->device ||
                (launch.key != sample.key &&
                 (sample.key != kernel.profile->keys || kernelIdOf(launch) != kernel.profile->id)))
                continue;
            const auto copy = std::ranges::find(launch.samples, sample.occurrence, &LaunchSample::occurrence);
            if (copy != launch.samples.end())
                sample.copy = *copy;
            else if (kernel.whyNotCaptured.empty())
                kernel.whyNotCaptured = launch.whyNotReplayed;
        }
        if (!sample.copy.problemPath.empty())
            kernel.samples.push_back(sample);
    }
    if (std::ranges::count(kernel.samples, KernelSample::Role::Tune, &KernelSample::role) == 0)
        kernel.samples.clear();
}

} // namespace

std::vector<KernelSample> chooseSamples(const KernelProfile& kernel)
{
    // With few sizes, each can have a row of its own.
    const double factor = kernel.launches.size() <= maxTunedSamples ? 1 : similarSizeFactor;
    std::vector<const CapturedLaunch*> left;
    for (const CapturedLaunch& launch : kernel.launches)
        left.push_back(&launch);
    std::vector<KernelSample> samples;
    for (std::size_t count = 0; count < maxTunedSamples && !left.empty(); ++count) {
        const CapturedLaunch* costliest = left.front();
        double coveredMs = 0;
        std::erase_if(left, [&](const CapturedLaunch* launch) {
            const bool covered = launch == costliest || isWithin(static_cast<double>(volume(launch->gws)),
                                                                 static_cast<double>(volume(costliest->gws)), factor);
            coveredMs += covered ? launch->steadyMs() : 0;
            return covered;
        });
        if (samples.empty() || coveredMs >= leastSampleShare * kernel.deviceMs)
            std::ranges::copy(samplesOfLaunch(*costliest, coveredMs), std::back_inserter(samples));
    }
    const CapturedLaunch& first = *std::ranges::min_element(kernel.launches, {}, &CapturedLaunch::order);
    if (!kernel.arguments.varyingScalars.empty() && std::ranges::none_of(samples, [&](const KernelSample& sample) {
            return sample.key == first.key && sample.occurrence == 0;
        }))
        samples.push_back({first.key, 0, first.steadyMs() / static_cast<double>(first.count), samples.front().coveredMs,
                           KernelSample::Role::Spare});
    std::ranges::stable_sort(samples, {},
                             [](const KernelSample& sample) { return std::pair(sample.role, -sample.coveredMs); });
    return samples;
}

std::vector<SampledKernel> captureSamples(ProgramJob& job, const std::vector<const KernelProfile*>& kernels,
                                          const std::vector<std::string>& sourcePrograms, const std::string& folder)
{
    std::vector<SampledKernel> sampled;
    std::vector<std::vector<KernelSample>> wanted;
    for (const KernelProfile* kernel : kernels) {
        sampled.push_back({kernel});
        wanted.push_back(chooseSamples(*kernel));
    }
    for (std::size_t attempt = 1; attempt <= 2; ++attempt) {
        LayerSettings settings{.capture = {.folder = folder, .maxBytes = job.options.capture.maxBytes},
                               .sourcePrograms = sourcePrograms};
        for (const std::vector<KernelSample>& samples : wanted) {
            for (const KernelSample& sample : samples)
                settings.samples.push_back({sample.key, sample.occurrence});
        }
        if (settings.samples.empty())
            break;
        job.observer.stepped({OptimizeStep::Capture, attempt, attempt});
        const ObservedRun run = job.run(settings);
        job.output.addUnusualRun(run.output);
        for (std::size_t index = 0; index < sampled.size(); ++index) {
            SampledKernel& kernel = sampled[index];
            takeCopies(kernel, wanted[index], run.capture);
            wanted[index].clear();
            // A program whose launches differ from run to run may not repeat the chosen ones. Its first will do.
            if (const KernelProfile& profile = *kernel.profile; kernel.samples.empty())
                wanted[index] = {
                    {profile.keys, 0, profile.deviceMs / static_cast<double>(profile.count), profile.deviceMs}};
        }
    }
    for (SampledKernel& kernel : sampled) {
        if (kernel.samples.empty() && kernel.whyNotCaptured.empty())
            kernel.whyNotCaptured = "the program did not launch it again";
    }
    return sampled;
}

} // namespace ndtune
