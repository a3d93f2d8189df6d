#pragma once

#include "engine/base/aclrelease.h"
#include "engine/data/bufferdata.h"
#include "engine/rewrite/rewriteoptions.h"
#include "engine/search/observer.h"
#include "engine/search/run.h"

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace ndtune {

class Table;
struct Choice;
struct PassReport;
struct StageFacts;

struct DeviceChoice {
    std::vector<std::string> runner; ///< the command's words; empty for this machine's ndtune-runner
    std::string device;              ///< an index or part of a name; empty for the first GPU, else the first device

    bool operator==(const DeviceChoice&) const = default;
};

enum class PipelineTuning { AsProblemSays, Joint, StageByStage };

struct TuneOptions {
    Mode mode = Mode::Auto;
    Budget budget;
    double timeoutSeconds = 10;       ///< for one launch
    double buildTimeoutSeconds = 300; ///< for one build
    std::uint64_t seed = 1;
    std::optional<AclRelease> aclRelease;
    bool retune = false;
    bool coldCaches = false;
    PipelineTuning pipeline = PipelineTuning::AsProblemSays;
    std::vector<std::string> stages;       ///< only these; empty for all
    std::optional<Configuration> baseline; ///< in place of the table's row, where the target makes one search
    std::string configList;                ///< a CSV file of the parameter values to search in place of all
    RewriteOptions rewrite;
    bool keepLocalSize = false; ///< search only parameters and rewrites, at the origin's local size
    bool explain = false;       ///< fill Result::explanations
    std::string journal;        ///< a path, or empty for none
};

/// A search that `tune` would make.
struct Preview {
    RunInfo info;
    double estimatedSeconds = 0;
};

/// One pass through a problem's stages.
struct PipelinePass {
    struct Stage {
        std::string name;
        StageLaunch launch;
        Values parameters;
        bool fromTable = false;
        double ms = 0;              ///< the device's time for all of the stage's launches
        std::uint64_t launches = 0; ///< slices and repeats
    };
    std::vector<Stage> stages;
    std::vector<BufferData> buffers;
};

struct PassOptions {
    std::vector<std::string> buffers; ///< to read back afterwards
    unsigned repeats = 1;             ///< each stage's time is the median of this many passes
    double timeoutSeconds = 10;
    double buildTimeoutSeconds = 300;
    std::optional<AclRelease> aclRelease;
};

/// One buffer around a checked launch. `expected` and `actual` have no bytes where the launch only reads it.
struct BufferInspection {
    BufferData before;
    BufferData expected;
    BufferData actual;
    std::string differs; ///< one byte for each scalar, 1 where it is out of tolerance; empty where none is
};

/// The engine's entry point: one device, reached through one runner that starts when it is first needed. Use a session
/// from one thread at a time. Calls throw Error or InputError, and Stopped where a stop leaves nothing to return.
class Session {
public:
    /// The observer must outlive the session.
    Session(DeviceChoice choice, RunObserver& observer);
    ~Session();

    /// Every device that the runner has, in the order of their indices. Empty where there is none.
    std::vector<DeviceInfo> devices(const std::stop_token& stop = {});
    /// The chosen one. With no device, the Error says what to install.
    DeviceInfo device(const std::stop_token& stop = {});

    /// Builds the kernels and times one launch of each baseline. `table` may be null here and below.
    std::vector<Preview> preview(const TargetRequest& target, const TuneOptions& options, const Table* table,
                                 const std::stop_token& stop = {});

    /// One run for each thing searched or found in the table, each reported to the observer as it goes. After a stop
    /// it returns the runs so far. The table is only read: rowsOf gives what to put into it.
    std::vector<Run> tune(const TargetRequest& target, const TuneOptions& options, const Table* table,
                          const std::stop_token& stop = {});

    /// Measures configurations of a previewed, finished or reopened run now, in interleaved rounds, checking each once.
    /// The observer hears `measured` alone. An illegal configuration gives a launch error with the reason.
    std::vector<Measurement> measure(const RunInfo& info, const std::vector<Configuration>& configurations,
                                     unsigned samples, double timeoutSeconds, const std::stop_token& stop = {});

    /// The buffers that the run's stages use, around one launch of the configuration.
    std::vector<BufferInspection> inspect(const RunInfo& info, const Configuration& configuration,
                                          double timeoutSeconds, const std::stop_token& stop = {});

    /// Runs the whole problem with the table's rows, as an application would.
    PipelinePass run(const TargetRequest& target, const PassOptions& options, const Table* table,
                     const std::stop_token& stop = {});

    /// Builds every stage, and asks the driver for all that it tells of them, registers too.
    std::vector<StageFacts> describe(std::shared_ptr<const Problem> problem, const Values& parameters,
                                     const std::stop_token& stop = {});
    /// Runs the whole problem at the given sizes, and checks nothing.
    PassReport pass(std::shared_ptr<const Problem> problem, const Choice& choice, const PassOptions& options,
                    const std::stop_token& stop = {});

private:
    class Implementation;
    std::unique_ptr<Implementation> m_implementation;
};

} // namespace ndtune
