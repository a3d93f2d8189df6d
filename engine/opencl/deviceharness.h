#pragma once

#include "engine/problem/job.h"
#include "engine/problem/survey.h"
#include "engine/search/outcome.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace ndtune {

/// Every device of every platform.
std::vector<DeviceInfo> listDevices();

/// Hears what a harness is about to do, so that a hang or a crash can be blamed on it.
class Monitor {
public:
    /// ParallelBuilds: several are unfinished, so a hang or a crash cannot be blamed on one.
    enum class Activity { Other, Build, ParallelBuilds, Launch };

    virtual ~Monitor() = default;
    virtual void enter(Activity, std::size_t /*stage*/) {}
    /// The place in the batch of the launch that the next steps are for, or -1.
    virtual void blame(int /*launch*/) {}
    /// While a launch waits for the driver to compile it: `hasStarted` may be polled until the next `enter`.
    virtual void awaitStart(std::function<bool()> /*hasStarted*/) {}
    /// Brackets the launch that makes the reference output anew, which is no candidate's fault.
    virtual void makingReference(bool) {}
};

/// One device with one context and one profiling queue, on which a problem is built, launched and checked. It keeps
/// OpenCL's headers out of its users' way. Calls throw Error or InputError.
class DeviceHarness {
public:
    DeviceHarness(std::size_t deviceIndex, Monitor& monitor);
    ~DeviceHarness();

    /// With `likeAcl`, stages that do not say otherwise are built for non-uniform groups where the device has them.
    void open(Problem problem, bool likeAcl);
    /// Chooses what `launch` times, and forgets the reference.
    void select(const Scope& scope, PaddingMasks masks);

    /// Builds every stage and checks its arguments. `withResources` adds registers and spills.
    std::vector<StageFacts> describe(const Values& parameters, bool withResources);
    /// Builds what these parameters need, several programs at a time. Failures are kept for `launch` to report. Each
    /// comes with the place in the batch of its first launch.
    void prebuild(const std::map<Values, int>& parameters, unsigned threads);

    /// One launch of the scope, on restored inputs. The first that passes its check gives the reference output.
    Outcome launch(const Configuration& configuration, bool check);
    /// Makes a checked launch of the configuration, unless there is a reference output already.
    Outcome ensureReference(const Configuration& configuration);
    /// Of the launch that gave the reference output, once.
    std::optional<LaunchSurvey> takeSurvey();
    std::vector<std::uint64_t> probe(Probe probe, const Configuration& configuration,
                                     const std::vector<std::uint64_t>& memory);
    /// Whether it has run since the last `select`. Very long searches forget.
    bool hasLaunched(const Configuration& configuration) const;
    /// False after a fault that has left the context unusable, as a GPU's memory fault does.
    bool isHealthy() const;
    std::vector<BufferStates> inspect(const Configuration& configuration, const Configuration& reference);

    /// Runs every stage on buffers without guards, as an application would.
    PassReport pass(const Choice& choice, const std::vector<std::string>& buffers, unsigned repeats);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace ndtune
