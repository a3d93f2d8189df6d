#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

enum class Status { Ok, Wrong, Overrun, Crashed, Timeout, BuildError, LaunchError };

/// "ok", "wrong", "overrun", "crashed", "timeout", "build_error", "launch_error".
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

    /// The failure took the executor's process with it, and so the reference output. Journals do not keep this.
    bool restarts = false;
};

} // namespace ndtune
