#pragma once

#include "engine/base/device.h"
#include "engine/embed/outputguard.h"
#include "engine/search/executor.h"
#include "engine/space/launchrules.h"

#include <exception>

namespace ndtune::embed {

/// An output could not be put back, so the real launch would give a wrong result.
class RestoreFailed : public Error {
public:
    using Error::Error;
};

/// Carries a callback's own exception through the search, which must not take it for one of ours.
struct CallbackThrew {
    std::exception_ptr exception;
};

/// Times the first slice that an application's callback enqueues.
class QueueExecutor : public Executor, private Tuner::Dispatch {
public:
    struct Probe {
        KernelInfo kernel;
        LaunchRules rules;
        bool namesOutputs = false;
        bool asksForSize = false;
    };

    /// Waits for the queue. Where that is not an in-order profiling one, it makes its own. Throws Error.
    QueueExecutor(cl_command_queue queue, const DeviceInfo& device, const Tuner::Callback& callback);

    /// Calls the callback to see its first slice, and launches nothing. Throws Error where there is none.
    Probe probe(const Tuner::Local& hint);
    bool hasCompared() const { return m_guard.hasCompared(); }

    void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) override;

private:
    cl_command_queue queue() const override { return m_queue; }
    Tuner::Local local() override;
    bool isTrial() const override { return true; }
    void writes(const Tuner::Output& output) override;
    cl_int enqueue(cl_kernel kernel, const Tuner::Range& global, const Tuner::Range& offset,
                   const std::vector<cl_event>& waitList, cl_event* event) override;

    /// Calls the callback, and `onFirstSlice` from inside it, while its memory is bound.
    void call(const Setting& setting, std::function<void(const Slice&)> onFirstSlice);
    Outcome measure(const Slice& slice, bool check);

    const DeviceInfo& m_device;
    const Tuner::Callback& m_callback;
    OwnedQueue m_ownQueue;
    cl_command_queue m_queue;
    OutputGuard m_guard;

    Setting m_setting;
    bool m_sizeWasAsked = false;
    std::vector<Tuner::Output> m_outputs;
    std::function<void(const Slice&)> m_onFirstSlice;
    std::exception_ptr m_failure;
};

} // namespace ndtune::embed
