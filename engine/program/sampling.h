#pragma once

#include "engine/program/profile.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ndtune {

/// One launch that stands for a part of its kernel's time.
struct KernelSample {
    enum class Role {
        Tune,
        /// The kernel's first launch, to tune where the others had no work that could be checked, as when their data
        /// has converged or overflowed.
        Spare,
        /// The launch of another sample with other scalars. One row serves both, so this one only checks it.
        Check,
    };

    std::string key; ///< of the launch in the profile
    std::uint64_t occurrence = 0;
    double launchMs = 0;
    double coveredMs = 0; ///< the device time of all the launches that it stands for
    Role role = Role::Tune;

    LaunchSample copy; ///< without a path until it is captured
};

/// At most four launches to tune, far apart in size and the costliest first, then the others.
std::vector<KernelSample> chooseSamples(const KernelProfile& kernel);

struct SampledKernel {
    const KernelProfile* profile = nullptr;
    std::vector<KernelSample> samples; ///< those that were captured
    std::string whyNotCaptured;        ///< where there are none
};

/// Runs the program, and copies each kernel's samples into the folder. Throws as ProgramJob::run does.
std::vector<SampledKernel> captureSamples(ProgramJob& job, const std::vector<const KernelProfile*>& kernels,
                                          const std::vector<std::string>& sourcePrograms, const std::string& folder);

} // namespace ndtune
