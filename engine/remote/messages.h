#pragma once

#include "engine/problem/job.h"
#include "engine/problem/survey.h"
#include "engine/search/executor.h"

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace ndtune {

/// What a tuner and its runner say to each other. Every request but SendFile ends in one reply other than Heartbeat,
/// Outcomes and LaunchSurvey. Paths in them are only names: a runner reads nothing from its own disk.
namespace message {

struct ListDevices {};

struct SendFile {
    std::string hash;
    std::string bytes;
};

struct Open {
    std::uint64_t device = 0;
    ProblemRequest problem;
    std::map<std::string, std::string> hashes; ///< of files that were sent before, by path
    double buildLimitSeconds = 0;
    bool likeAcl = false; ///< as in DeviceHarness::open
};

struct Describe {
    Values parameters;
    bool withResources = false; ///< registers and spills too, which may take another build
};

/// What a search holds fixed. A new serial number makes the runner forget its reference output.
struct Selection {
    std::uint64_t serial = 0;
    Scope scope;
    std::optional<Configuration> reference;
    double timeoutSeconds = 0;
    /// The reference has given good output once, so no other configuration may ever take its place.
    bool referenceProven = false;
    PaddingMasks padding;
};

struct LaunchBatch {
    Selection selection;
    std::vector<Launch> launches;
    bool buildTogether = true;
};

struct Inspect {
    Selection selection;
    Configuration configuration;
};

struct RunProbe {
    Selection selection;
    Probe probe = Probe::Overwrites;
    Configuration configuration;
    std::vector<std::uint64_t> memory;
};

struct RunPass {
    Choice choice;
    std::vector<std::string> buffers;
    std::uint32_t repeats = 1;
    double timeoutSeconds = 0;
};

/// A sign of life from a busy runner.
struct Heartbeat {};

struct Done {
    bool needsRestart = false; ///< it left the rest of the batch, because its state cannot be trusted
};

struct Failure {
    std::string cause;
    bool badInput = false;
    std::string file; ///< of bad input, with its line, where the error names one
    std::uint64_t line = 0;
};

struct Devices {
    std::vector<DeviceInfo> devices;
    std::uint32_t cores = 1;
};

struct Outcomes {
    std::vector<Outcome> outcomes;
};

/// What a runner was doing when it crashed or timed out. It is plain numbers, so that a signal handler can send it.
struct Fault {
    /// Specialise: the driver compiles the kernel for a local size, after the enqueue.
    enum Activity : std::int32_t { Other, Build, Launch, ParallelBuilds, Specialise };

    std::int32_t signal = 0;  ///< 0 for a timeout
    std::int32_t launch = -1; ///< its place in the batch
    std::int32_t stage = 0;
    std::int32_t activity = Other;
    std::int32_t makingReference = 0;
};

} // namespace message

using Request = std::variant<message::ListDevices, message::SendFile, message::Open, message::Describe,
                             message::LaunchBatch, message::Inspect, message::RunPass, message::RunProbe>;
using Reply = std::variant<message::Heartbeat, message::Done, message::Failure, message::Devices,
                           std::vector<StageFacts>, message::Outcomes, std::vector<BufferStates>, PassReport,
                           message::Fault, LaunchSurvey, std::vector<std::uint64_t>>;

/// The limit on a runner's step that is neither a build nor a launch.
inline constexpr double stepLimitSeconds = 300;

std::string serialise(const Request& request);
std::string serialise(const Reply& reply);
// These throw Error.
Request parseRequest(std::string payload);
Reply parseReply(std::string payload);

} // namespace ndtune
