#pragma once

#include "engine/base/device.h"
#include "engine/search/strategies.h"
#include "engine/space/launchrules.h"
#include "engine/space/space.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

struct Problem;

/// A thing to tune, as the user names it.
struct TargetRequest {
    std::string target; ///< a built-in kernel's id, or the path of a problem file, a capture or a recorded space
    std::map<std::string, std::string> settings; ///< --set
    std::map<std::string, std::string> inputs;   ///< --input: a buffer's name to a file
    /// The problem, where it has been read already (see withProblem). It is used in place of the files, so reset it
    /// after changing a field above. Journals do not keep it.
    std::shared_ptr<const Problem> problem;

    bool operator==(const TargetRequest& other) const
    {
        return target == other.target && settings == other.settings && inputs == other.inputs;
    }
};

struct Budget {
    std::optional<std::uint64_t> maxLaunches;
    std::optional<std::uint64_t> maxConfigs;
    std::optional<double> maxSeconds;

    bool operator==(const Budget&) const = default;
};

/// A rate to show beside times: `work` divided by the time in seconds, in `unit`.
struct Metric {
    std::string unit; ///< "GB/s"; empty where there is no metric
    double work = 0;
};

/// Everything that is known of a search before its first launch.
struct RunInfo {
    std::string key;
    std::string kernel;
    std::vector<std::string> stages; ///< the stages that are timed: one, or a pipeline tuned jointly
    std::string leadKey; ///< of the stage that a configuration's own local size belongs to; empty stands for `key`
    TargetRequest target;
    Values sizes; ///< the sizes and variants in effect
    DeviceInfo device;
    KernelInfo kernelInfo;
    LaunchRules rules; ///< with the baseline's global size
    /// Of the source and the build options, as in a table's row.
    std::string sourceHash;
    std::string argumentsHash; ///< of the first stage, as in StageSpec
    /// Of all else that makes times comparable, such as inputs and cold caches. A journal resumes only a match.
    std::string setupHash;
    Metric metric;

    Mode mode = Mode::Auto;
    Budget budget;
    std::uint64_t seed = 0;
    bool coldCaches = false;

    /// What the user has now: the table's row, else the origin.
    Configuration baseline;
    /// The problem's own size or the driver's choice, with its first parameter values. It gives the reference output,
    /// and takes over as the baseline where the table's row fails.
    Configuration origin;
    /// Never null. It need not hold the baseline or the origin.
    std::shared_ptr<const Space> space = std::make_shared<const Space>();
    std::vector<Exclusion> exclusions;
};

} // namespace ndtune
