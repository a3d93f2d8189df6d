#include "tests/capture/programs/scenes.h"

#include <CL/cl_ext.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <thread>

namespace scenes {

/// Four threads, each with a context of its own, make 50 launches of one size and one of their own.
void threads(const Words&)
{
    const std::array<Device, 4> devices;
    std::array<cl_mem, 4> data{};
    std::array<cl_kernel, 4> kernels{};
    for (std::size_t index = 0; index < devices.size(); ++index) {
        kernels[index] = devices[index].kernel(scaleSource, "scale");
        data[index] = devices[index].buffer();
    }
    {
        std::vector<std::jthread> workers;
        for (std::size_t index = 0; index < devices.size(); ++index) {
            workers.emplace_back([&, index] {
                setArguments(kernels[index], data[index], 3);
                for (int repeat = 0; repeat < 50; ++repeat)
                    devices[index].launch(kernels[index], {length});
                devices[index].launch(kernels[index], {16 * (index + 1)});
                check(clFinish(devices[index].queue));
            });
        }
    }
    for (std::size_t index = 0; index < devices.size(); ++index)
        devices[index].print(data[index]);
}

/// A launch on an out-of-order queue waits for a user event. Its input arrives after it was enqueued, and another queue
/// overwrites its output the moment that it ends.
void userEvents(const Words&)
{
    const Device device;
    const auto loose = clCreateCommandQueue(device.context, device.id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    const auto other = clCreateCommandQueue(device.context, device.id, 0, nullptr);
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    const cl_mem data = device.buffer();
    const cl_event gate = clCreateUserEvent(device.context, nullptr);
    setArguments(kernel, data, 3);
    cl_event first = nullptr;
    check(clEnqueueNDRangeKernel(loose, kernel, 1, nullptr, &length, nullptr, 1, &gate, &first));
    const std::size_t half = length / 2;
    check(clEnqueueNDRangeKernel(other, kernel, 1, nullptr, &half, nullptr, 1, &first, nullptr));
    check(clFlush(loose));

    const std::vector<int> late(length, 5);
    check(clEnqueueWriteBuffer(device.queue, data, CL_TRUE, 0, length * sizeof(int), late.data(), 0, nullptr, nullptr));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(other));
    device.print(data);
}

/// Prints what a program can ask about its queues and events.
void queries(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    setArguments(kernel, device.buffer(), 3);
    const std::array<cl_queue_properties, 3> profiled{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    const std::array<cl_queue_properties, 3> loose{CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    std::size_t global = 16;
    for (const auto queue :
         {device.queue, clCreateCommandQueueWithProperties(device.context, device.id, nullptr, nullptr),
          clCreateCommandQueueWithProperties(device.context, device.id, loose.data(), nullptr),
          clCreateCommandQueueWithProperties(device.context, device.id, profiled.data(), nullptr)}) {
        cl_event event = nullptr;
        global *= 2;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, nullptr, 0, nullptr, &event));
        check(clRetainEvent(event));
        check(clReleaseEvent(event));
        check(clWaitForEvents(1, &event));

        cl_command_queue_properties flags = 0;
        std::array<cl_queue_properties, 8> list{};
        std::size_t listBytes = 0;
        cl_command_type type = 0;
        cl_ulong end = 0;
        check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof(flags), &flags, nullptr));
        check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof(list), list.data(), &listBytes));
        check(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof(type), &type, nullptr));
        const cl_int status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(end), &end, nullptr);
        std::printf("flags %d, list %zu %d, type %x, profiling %d %d\n", static_cast<int>(flags), listBytes,
                    static_cast<int>(list[1]), type, status, end != 0);
        check(clReleaseEvent(event));
    }
}

/// Lets go of a launch's event, and asks about it in its callback.
void callback(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    setArguments(kernel, device.buffer(), 3);
    const cl_event gate = clCreateUserEvent(device.context, nullptr);
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(device.queue, kernel, 1, nullptr, &length, nullptr, 1, &gate, &event));
    static std::atomic<bool> called;
    const auto notify = [](cl_event ended, cl_int, void*) {
        cl_command_type type = 0;
        cl_ulong end = 0;
        check(clGetEventInfo(ended, CL_EVENT_COMMAND_TYPE, sizeof(type), &type, nullptr));
        std::printf("type %x, profiling %d\n", type,
                    clGetEventProfilingInfo(ended, CL_PROFILING_COMMAND_END, sizeof(end), &end, nullptr));
        called = true;
        called.notify_all();
    };
    check(clSetEventCallback(event, CL_COMPLETE, notify, nullptr));
    check(clReleaseEvent(event));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(device.queue));
    check(clFlush(device.queue));
    called.wait(false);
}

/// A launch is cancelled through its user event, and then made again.
void cancelled(const Words&)
{
    const Device device;
    const auto doomed = clCreateCommandQueue(device.context, device.id, 0, nullptr);
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    setArguments(kernel, device.buffer(), 3);
    const cl_event gate = clCreateUserEvent(device.context, nullptr);
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(doomed, kernel, 1, nullptr, &length, nullptr, 1, &gate, &event));
    check(clSetUserEventStatus(gate, -77));
    const cl_int waited = clWaitForEvents(1, &event);
    cl_int state = 0;
    check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(state), &state, nullptr));
    std::printf("waited %d, state %d\n", waited, state);
    const cl_mem data = device.buffer();
    setArguments(kernel, data, 3);
    device.launch(kernel, {length});
    device.print(data);
}

/// Launches on a queue of cl_khr_create_command_queue. Needs the spy layer.
void extensionQueue(const Words&)
{
    Device device;
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    const auto create = reinterpret_cast<clCreateCommandQueueWithPropertiesKHR_fn>(
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandQueueWithPropertiesKHR"));
    device.queue = create(device.context, device.id, nullptr, nullptr);
    device.scaleOnce(device.build(scaleSource));
    cl_command_queue_properties flags = 0;
    check(clGetCommandQueueInfo(device.queue, CL_QUEUE_PROPERTIES, sizeof(flags), &flags, nullptr));
    std::printf("flags %d\n", static_cast<int>(flags));
}

} // namespace scenes
