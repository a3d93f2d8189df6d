// Turns profiling on without the program seeing it, and collects what has ended whenever the program may have waited.

#include "engine/layer/hooks.h"

#include <cstring>

namespace ndtune::layer {

namespace {

using Table = cl_icd_dispatch;

constexpr cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;

void collect(Layer& layer)
{
    constexpr std::size_t patience = 64;
    layer.copies.collect(patience);
    layer.timings.collect(patience);
}

template <auto... Calls>
void collectAfter(Table& table)
{
    (follow<Calls, [](Layer& layer, auto) { collect(layer); }>(table), ...);
}

cl_command_queue created(cl_command_queue queue, ProfiledQueue what)
{
    if (queue != nullptr)
        withLayer([&](Layer& layer) { layer.queues.add(queue, std::move(what)); });
    return queue;
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties flags, cl_int* status)
{
    if (const auto queue = next.clCreateCommandQueue(context, device, flags | profiling, status))
        return created(queue, {.hidden = (flags & profiling) == 0});
    return created(next.clCreateCommandQueue(context, device, flags, status), {});
}

cl_command_queue createQueueWithProperties(cl_context context, cl_device_id device, const cl_queue_properties* given,
                                           cl_int* status)
{
    ProfiledQueue what;
    std::vector<cl_queue_properties> changed;
    withLayer([&](Layer&) {
        cl_queue_properties flags = 0;
        for (const auto* pair = given; pair != nullptr && *pair != 0; pair += 2) {
            what.givenProperties.insert(what.givenProperties.end(), pair, pair + 2);
            if (*pair == CL_QUEUE_PROPERTIES)
                flags = pair[1];
            else
                changed.insert(changed.end(), pair, pair + 2);
        }
        if (given != nullptr)
            what.givenProperties.push_back(0);
        changed.insert(changed.end(), {CL_QUEUE_PROPERTIES, flags | profiling, 0});
        what.hidden = (flags & (profiling | CL_QUEUE_ON_DEVICE)) == 0;
    });
    if (what.hidden) {
        if (const auto queue = next.clCreateCommandQueueWithProperties(context, device, changed.data(), status))
            return created(queue, std::move(what));
    }
    return created(next.clCreateCommandQueueWithProperties(context, device, given, status), {});
}

cl_int getQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void* value, size_t* size)
{
    ProfiledQueue what;
    if (name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_PROPERTIES_ARRAY)
        withLayer([&](Layer& layer) { what = layer.queues.find(queue); });
    if (what.hidden && name == CL_QUEUE_PROPERTIES_ARRAY &&
        next.clGetCommandQueueInfo(queue, name, 0, nullptr, nullptr) == CL_SUCCESS) {
        const std::size_t bytes = what.givenProperties.size() * sizeof(cl_queue_properties);
        if (value != nullptr && room < bytes)
            return CL_INVALID_VALUE;
        if (value != nullptr && bytes != 0)
            std::memcpy(value, what.givenProperties.data(), bytes);
        if (size != nullptr)
            *size = bytes;
        return CL_SUCCESS;
    }
    const cl_int status = next.clGetCommandQueueInfo(queue, name, room, value, size);
    if (what.hidden && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value != nullptr)
        *static_cast<cl_command_queue_properties*>(value) &= ~profiling;
    return status;
}

cl_event launchEventOf(Layer& layer, cl_event event)
{
    const cl_event launch = layer.standIns.find(event);
    return launch != nullptr ? launch : event;
}

cl_int getEventInfo(cl_event event, cl_event_info name, size_t room, void* value, size_t* size)
{
    if (name == CL_EVENT_COMMAND_TYPE)
        withLayer([&](Layer& layer) { event = launchEventOf(layer, event); });
    const cl_int status = next.clGetEventInfo(event, name, room, value, size);
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && status == CL_SUCCESS && value != nullptr &&
        *static_cast<const cl_int*>(value) == CL_COMPLETE)
        withLayer(collect);
    return status;
}

cl_int getProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size)
{
    bool hidden = false;
    withLayer([&](Layer& layer) {
        event = launchEventOf(layer, event);
        hidden =
            layer.queues.find(queryValue<cl_command_queue>(next.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)).hidden;
    });
    return hidden ? CL_PROFILING_INFO_NOT_AVAILABLE : next.clGetEventProfilingInfo(event, name, room, value, size);
}

cl_int releaseEvent(cl_event event)
{
    withLayer([&](Layer& layer) {
        if (const auto launch = layer.standIns.release(event))
            next.clReleaseEvent(*launch);
    });
    return next.clReleaseEvent(event);
}

} // namespace

void hookQueues(Table& table)
{
    table.clCreateCommandQueue = createQueue;
    table.clCreateCommandQueueWithProperties = createQueueWithProperties;
    table.clGetCommandQueueInfo = getQueueInfo;
    table.clGetEventInfo = getEventInfo;
    table.clGetEventProfilingInfo = getProfilingInfo;
    table.clReleaseEvent = releaseEvent;
    table.clRetainEvent = [](cl_event event) {
        withLayer([&](Layer& layer) { layer.standIns.retain(event); });
        return next.clRetainEvent(event);
    };
    collectAfter<&Table::clFinish, &Table::clWaitForEvents, &Table::clEnqueueReadBuffer,
                 &Table::clEnqueueReadBufferRect, &Table::clEnqueueReadImage, &Table::clEnqueueWriteBuffer,
                 &Table::clEnqueueWriteImage, &Table::clEnqueueMapBuffer, &Table::clEnqueueMapImage,
                 &Table::clEnqueueSVMMap, &Table::clReleaseCommandQueue, &Table::clReleaseContext>(table);
}

} // namespace ndtune::layer
