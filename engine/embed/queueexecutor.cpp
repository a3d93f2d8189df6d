#include "engine/embed/queueexecutor.h"

#include "engine/base/stopwatch.h"
#include "engine/opencl/deviceinfo.h"
#include "engine/opencl/eventtimes.h"

#include <algorithm>
#include <utility>

namespace ndtune::embed {

namespace {

OwnedQueue profilingQueueBeside(cl_command_queue queue)
{
    require(clFinish(queue), "waiting for the application's queue");
    const auto properties = infoOf<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_PROFILING_ENABLE) != 0 && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0)
        return nullptr;
    cl_int status = CL_SUCCESS;
    OwnedQueue made(clCreateCommandQueue(infoOf<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
                                         infoOf<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE),
                                         CL_QUEUE_PROFILING_ENABLE, &status));
    require(status, "making a profiling queue");
    return made;
}

std::string buildOptionsOf(cl_kernel kernel, cl_device_id device)
{
    auto* const program = infoOf<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    std::size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, 0, nullptr, &size);
    std::string options(size, '\0');
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, size, options.data(), nullptr);
    return options.substr(0, options.find('\0'));
}

double millisecondsOf(cl_event event, const DeviceInfo& device)
{
    const auto start = infoOf<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
    const auto end = infoOf<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    return atLeastOneTick(millisecondsBetween(start, end), device);
}

} // namespace

QueueExecutor::QueueExecutor(cl_command_queue queue, const DeviceInfo& device, const Tuner::Callback& callback)
    : m_device(device), m_callback(callback), m_ownQueue(profilingQueueBeside(queue)),
      m_queue(m_ownQueue ? m_ownQueue.get() : queue), m_guard(m_queue)
{
}

QueueExecutor::Probe QueueExecutor::probe(const Tuner::Local& hint)
{
    Probe seen;
    call({hint}, [&](const Slice& slice) {
        auto* const device = infoOf<cl_device_id>(clGetCommandQueueInfo, m_queue, CL_QUEUE_DEVICE);
        seen.kernel = queryKernel(slice.kernel, device);
        seen.rules = launchRules(m_device, seen.kernel, toSize3(slice.global.size));
        seen.rules.nonUniformGroups = allowsNonUniformGroups(m_device, buildOptionsOf(slice.kernel, device));
        seen.namesOutputs = !m_outputs.empty();
        seen.asksForSize = m_sizeWasAsked;
    });
    if (volume(seen.rules.gws) == 0)
        throw Error("the global size is empty");
    return seen;
}

void QueueExecutor::launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop)
{
    for (const auto& [configuration, check] : batch) {
        if (stop.stop_requested())
            return;
        std::optional<Outcome> outcome;
        try {
            call({toLocal(configuration.lws), configuration.wbsm},
                 [&, checked = check](const Slice& slice) { outcome = measure(slice, checked); });
        } catch (const Error& error) {
            if (m_failure)
                throw;
            // The callback itself refuses this size.
            outcome = {.status = Status::LaunchError, .detail = error.what()};
        }
        receive(*outcome);
    }
}

void QueueExecutor::call(const Setting& setting, std::function<void(const Slice&)> onFirstSlice)
{
    m_setting = setting;
    m_outputs.clear();
    m_onFirstSlice = std::move(onFirstSlice);
    cl_int status = CL_SUCCESS;
    std::exception_ptr thrown;
    try {
        status = m_callback(*this);
    } catch (...) {
        thrown = std::current_exception();
    }
    // What the callback enqueued afterwards must not overlap the real launch on another queue.
    clFinish(m_queue);
    if (m_failure)
        std::rethrow_exception(m_failure);
    if (thrown)
        throw CallbackThrew{thrown};
    require(status, "the callback");
    if (m_onFirstSlice)
        throw Error("the callback enqueued nothing");
}

Tuner::Local QueueExecutor::local()
{
    m_sizeWasAsked = true;
    return m_setting.local;
}

void QueueExecutor::writes(const Tuner::Output& output)
{
    // A kernel's optional output may be null.
    if (output.memory != nullptr)
        m_outputs.push_back(output);
}

cl_int QueueExecutor::enqueue(cl_kernel kernel, const Tuner::Range& global, const Tuner::Range& offset,
                              const std::vector<cl_event>& waitList, cl_event* event)
{
    // Our exceptions stay out of the application's code.
    try {
        if (const auto onFirstSlice = std::exchange(m_onFirstSlice, nullptr))
            onFirstSlice({kernel, global, offset, waitList, nullptr});
    } catch (...) {
        m_failure = std::current_exception();
    }
    return event ? clEnqueueMarkerWithWaitList(m_queue, 0, nullptr, event) : CL_SUCCESS;
}

Outcome QueueExecutor::measure(const Slice& slice, bool check)
{
    Outcome outcome;
    const Stopwatch saving;
    if (!slice.waitList.empty())
        require(clWaitForEvents(static_cast<cl_uint>(slice.waitList.size()), slice.waitList.data()), "the wait list");
    m_guard.save(m_outputs);
    outcome.transferMs = saving.milliseconds();

    const auto restore = [&] {
        const Stopwatch restoring;
        try {
            m_guard.restore();
        } catch (const Error& error) {
            throw RestoreFailed(error.what());
        }
        outcome.transferMs += restoring.milliseconds();
    };
    try {
        const Stopwatch launching;
        if (m_device.batchSizeModifier)
            require(setBatchSizeModifier(slice.kernel, m_setting.wbsm), "setting the batch size modifier");
        cl_event event = nullptr;
        require(enqueueSlice(m_queue, {slice.kernel, slice.global, slice.offset, {}, &event}, m_setting.local),
                "the launch");
        const OwnedEvent owned(event);
        require(clWaitForEvents(1, &event), "the launch");
        outcome.ms = millisecondsOf(event, m_device);
        if (check) {
            outcome.firstLaunchMs = std::max(0.0, launching.milliseconds() - outcome.ms);
            const Stopwatch checking;
            const auto difference = m_guard.compare();
            outcome.status = difference ? Status::Wrong : Status::Ok;
            outcome.detail = difference.value_or("");
            // With nothing to compare, the application vouches for every size. The row is then not marked verified.
            outcome.checked = true;
            outcome.checkMs = checking.milliseconds();
        }
    } catch (const Error& error) {
        outcome.status = Status::LaunchError;
        outcome.detail = error.what();
    } catch (const std::bad_alloc&) {
        restore();
        throw Error("there is too little memory to compare its outputs");
    }
    restore();
    return outcome;
}

} // namespace ndtune::embed
