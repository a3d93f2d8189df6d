#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// Hazard: a trace of the launch shows an access out of bounds, a race or a divergent barrier, whatever its output was.
enum class Status { Ok, Wrong, Overrun, Crashed, Timeout, BuildError, LaunchError, Hazard };

/// "ok", "wrong", "overrun", "crashed", "timeout", "build_error", "launch_error", "hazard".
std::string toString(Status status);
std::optional<Status> parseStatus(std::string_view text);

/// What one launch gave.
struct Outcome {
    Status status = Status::Ok;
    double ms = 0;        ///< the device's time; 0 where there is none
    bool checked = false; ///< the output was compared and the guards were inspected
    std::string detail;   ///< the reason for a failure

    // Wall time that is no part of `ms`.
    double buildMs = 0;
    double firstLaunchMs = 0; ///< what a configuration's first launch took beyond its device time
    double transferMs = 0;
    double checkMs = 0;

    /// Where several stages are timed together, the part of `ms` that each of RunInfo::stages took.
    std::vector<double> stageMs;

    /// The failure ended the executor's process, which held the reference output. Journals do not keep this.
    bool restarts = false;
};

} // namespace ndtune
