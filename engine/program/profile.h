#pragma once

#include "engine/program/programjob.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ndtune {

/// All launches of one kernel of one built program on one device. Those that give a local size and those that leave it
/// to the driver count as two kernels, since a row for one does not serve the other.
struct KernelProfile {
    std::string id;
    std::string keys; ///< as launchKeyPattern gives them
    std::string name;
    std::string device;
    std::vector<CapturedLaunch> launches; ///< by falling device time

    std::uint64_t count = 0;
    double deviceMs = 0; ///< without first launches that compiled
    double share = 0;
    Size3 minGws{};
    Size3 maxGws{};
    ArgumentHistory arguments;

    /// "1920x1080", or "32x8 to 2048x2048".
    std::string sizesText() const;
};

struct ProgramProfile {
    std::vector<KernelProfile> kernels; ///< by falling share
    double deviceMs = 0;
    double wallMs = 0;
    /// As in LayerSettings, where the program caches binaries and builds from source when the layer refuses them.
    std::vector<std::string> sourcePrograms;
    std::vector<std::string> warnings;
};

/// The id of the launch's KernelProfile.
std::string kernelIdOf(const CapturedLaunch& launch);

/// From two runs of one program. The first may have compiled, so it only counts where it was faster, and for what it
/// shows of the arguments.
std::vector<KernelProfile> groupByKernel(const Capture& first, const Capture& second);

/// Runs the program twice, and adds its output to the job's. Throws as ProgramJob::run does.
ProgramProfile profileProgram(ProgramJob& job);

} // namespace ndtune
