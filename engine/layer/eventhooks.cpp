// Makes events answer as they would without the layer, and collects what has ended whenever the program may have
// waited.

#include "engine/layer/hooks.h"

namespace ndtune::layer {

namespace {

using Notify = void(CL_CALLBACK*)(cl_event, cl_int, void*);

void collect(Layer& layer)
{
    constexpr std::size_t patience = 64;
    collectEnded(layer, patience);
}

template <auto... Calls>
void collectAfter(Dispatch& table)
{
    (follow<Calls, [](Layer& layer, auto) { collect(layer); }>(table), ...);
}

/// The launch that the event stands in for, or else the event itself.
cl_event launchEventOf(cl_event event)
{
    cl_event launch = nullptr;
    withLayer([&](Layer& layer) { launch = layer.standIns.find(event); });
    return launch != nullptr ? launch : event;
}

void releaseStandIn(cl_event event)
{
    withLayer([&](Layer& layer) {
        if (const auto launch = layer.standIns.release(event))
            next.clReleaseEvent(*launch);
    });
}

/// A stand-in runs and fails as its launch does, but is complete only once the output has been read.
cl_int stateOfStandIn(cl_int own, cl_event launch)
{
    const auto state = queryValue<cl_int>(next.clGetEventInfo, launch, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (own < CL_COMPLETE)
        return state < CL_COMPLETE ? state : own;
    return std::min(own, std::max(state, CL_RUNNING));
}

cl_int getEventInfo(cl_event event, cl_event_info name, size_t room, void* value, size_t* size)
{
    const cl_event launch = launchEventOf(event);
    const cl_int status = next.clGetEventInfo(name == CL_EVENT_COMMAND_TYPE ? launch : event, name, room, value, size);
    if (name != CL_EVENT_COMMAND_EXECUTION_STATUS || status != CL_SUCCESS || value == nullptr)
        return status;
    cl_int& state = *static_cast<cl_int*>(value);
    if (state == CL_COMPLETE)
        withLayer(collect);
    else if (launch != event)
        state = stateOfStandIn(state, launch);
    return status;
}

cl_int getProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size)
{
    event = launchEventOf(event);
    const auto queue = queryValue<cl_command_queue>(next.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    bool hidden = false;
    withLayer([&](Layer& layer) { hidden = layer.queues.find(queue).hidden; });
    return hidden ? CL_PROFILING_INFO_NOT_AVAILABLE : next.clGetEventProfilingInfo(event, name, room, value, size);
}

/// A program may release an event and still ask about it in its callback, so a callback holds a stand-in too.
cl_int setEventCallback(cl_event event, cl_int state, Notify notify, void* data)
{
    struct Callback {
        Notify notify;
        void* data;
    };
    Callback* callback = nullptr;
    withLayer([&](Layer& layer) {
        if (notify != nullptr && layer.standIns.find(event) != nullptr) {
            callback = new Callback{notify, data};
            layer.standIns.retain(event);
        }
    });
    if (callback == nullptr)
        return next.clSetEventCallback(event, state, notify, data);
    const auto relay = [](cl_event standIn, cl_int reached, void* held) {
        const std::unique_ptr<Callback> own(static_cast<Callback*>(held));
        own->notify(standIn, reached, own->data);
        releaseStandIn(standIn);
    };
    const cl_int status = next.clSetEventCallback(event, state, relay, callback);
    if (status != CL_SUCCESS) {
        delete callback;
        releaseStandIn(event);
    }
    return status;
}

} // namespace

void hookEvents(Dispatch& table)
{
    table.clGetEventInfo = getEventInfo;
    table.clGetEventProfilingInfo = getProfilingInfo;
    table.clSetEventCallback = setEventCallback;
    table.clRetainEvent = [](cl_event event) {
        withLayer([&](Layer& layer) { layer.standIns.retain(event); });
        return next.clRetainEvent(event);
    };
    table.clReleaseEvent = [](cl_event event) {
        releaseStandIn(event);
        return next.clReleaseEvent(event);
    };
    collectAfter<&Dispatch::clFinish, &Dispatch::clWaitForEvents, &Dispatch::clEnqueueReadBuffer,
                 &Dispatch::clEnqueueReadBufferRect, &Dispatch::clEnqueueReadImage, &Dispatch::clEnqueueWriteBuffer,
                 &Dispatch::clEnqueueWriteBufferRect, &Dispatch::clEnqueueWriteImage, &Dispatch::clEnqueueMapBuffer,
                 &Dispatch::clEnqueueMapImage, &Dispatch::clEnqueueSVMMap, &Dispatch::clEnqueueSVMMemcpy,
                 &Dispatch::clReleaseCommandQueue, &Dispatch::clReleaseContext>(table);
}

} // namespace ndtune::layer
