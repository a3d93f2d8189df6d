#pragma once

#include "engine/base/size3.h"
#include "engine/capture/launchhistory.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// What became of a launch under a table.
enum class RowUse { NoTable, Applied, Missed, Refused };

/// "none", "applied", "missed", "refused".
std::string toString(RowUse use);

/// One distinct launch of a program on one device, summed over its threads and processes.
struct CapturedLaunch {
    std::string configId;
    std::string key; ///< what `apply` looks up on that device
    std::string kernel;
    std::string options;
    std::string device;
    unsigned dimensions = 1;
    Size3 gws{1, 1, 1};
    Size3 offset{};
    Size3 lws = driverChoice; ///< as the program gave it
    /// The kernel had so many sizes that this entry counts all with about as many work-items as `gws`.
    bool coversSimilarSizes = false;
    bool fromBinary = false;        ///< the program loaded the kernel as a binary
    std::uint64_t maxGroupSize = 0; ///< the limit that the driver reports for the kernel; 0 where unknown
    bool nonUniformGroups = false;  ///< its local size need not divide its global size

    std::size_t order = 0; ///< of its first occurrence, among the distinct launches
    std::uint64_t count = 0;
    double deviceMs = 0; ///< of all `count` launches; 0 where none was timed
    /// The part of `deviceMs` by which a first launch that compiled was slower than the later ones.
    double firstLaunchExtraMs = 0;
    double share = 0; ///< of the device time of every launch, without that part; from 0 to 1

    ArgumentHistory arguments;
    std::vector<DurationClass> durations;
    std::vector<LaunchSample> samples; ///< where chosen occurrences were copied

    std::string problemPath;    ///< empty where there is no replayable copy
    std::string whyNotReplayed; ///< set exactly where `problemPath` is empty

    RowUse use = RowUse::NoTable;
    Size3 rowLws = driverChoice; ///< with Applied and Refused
    std::string ruleKey;         ///< of the row whose rule served it, where it has no row of its own
    std::string whyRefused;
    std::uint64_t changedCount = 0; ///< launches that the driver got with another size than the program's

    double steadyMs() const { return deviceMs - firstLaunchExtraMs; }
};

struct Capture {
    std::string folder;
    std::uint64_t processes = 0;          ///< that loaded the layer
    std::vector<CapturedLaunch> launches; ///< by falling share of device time
    std::vector<std::string> warnings;
    bool incomplete = false; ///< a log could not be written whole

    double deviceMs() const;
    /// The replayable copies in the order of `launches`, each once, then any problem files that the user added.
    std::vector<std::string> problemPaths() const;
    /// With no launches: whether the layer was not loaded or no kernel was launched, and what to check.
    std::optional<std::string> whyEmpty() const;
};

bool isCaptureFolder(const std::string& path);

/// Reads nothing outside the folder, which may be that of a program that crashed or still runs. The logs named in
/// `skippedLogs` are left out. Throws InputError.
Capture readCapture(const std::string& folder, const std::vector<std::string>& skippedLogs = {});

/// The names of the logs in a capture folder: one for each process so far.
std::vector<std::string> captureLogs(const std::string& folder);

} // namespace ndtune
