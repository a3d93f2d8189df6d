#pragma once

#include "engine/base/aclrelease.h"
#include "engine/search/executor.h"
#include "engine/search/run.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// Every legal configuration of one kernel with its measured times, so that a search needs no device.
struct RecordedSpace {
    struct Entry {
        Configuration configuration;
        Status status = Status::Ok;
        std::vector<double> timesMs;
    };

    std::string name; ///< the file's, without its ending
    DeviceInfo device;
    KernelInfo kernel;
    Size3 gws{}; ///< zeros where the file gives none
    std::vector<std::string> parameterNames;
    std::vector<Entry> entries;
    std::string hash;
};

/// Throws InputError.
RecordedSpace readRecordedSpace(const std::string& path);

/// A run's trials in the recorded-space format.
std::string recordedSpaceText(const Run& run);

struct ReplayOptions {
    Mode mode = Mode::Auto;
    std::optional<AclRelease> aclRelease;
    bool mayExceedKernelLimit = true;
    Values pinned; ///< axes held at one value; an unknown name or value throws InputError
};

/// What a search of the space starts from. The caller adds the key, target, budget and seed.
RunInfo replayInfo(const RecordedSpace& recorded, const ReplayOptions& options);

/// Answers each launch with one of its row's samples, drawn by the seed.
std::unique_ptr<Executor> replayExecutor(std::shared_ptr<const RecordedSpace> recorded, std::uint64_t seed);

} // namespace ndtune
