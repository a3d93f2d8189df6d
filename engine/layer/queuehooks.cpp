// Turns profiling on for the program's queues, without the program seeing it.

#include "engine/layer/hooks.h"

#include <string_view>

namespace ndtune::layer {

namespace {

using CreateWithProperties = decltype(next.clCreateCommandQueueWithProperties);

constexpr cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;
/// How a program for OpenCL 1.2 gives a queue properties.
constexpr std::string_view extensionCall = "clCreateCommandQueueWithPropertiesKHR";

cl_command_queue addQueue(cl_command_queue queue, ProfiledQueue what)
{
    if (queue != nullptr)
        withLayer([&](Layer& layer) { layer.queues.add(queue, std::move(what)); });
    return queue;
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties flags, cl_int* status)
{
    if (const auto queue = next.clCreateCommandQueue(context, device, flags | profiling, status))
        return addQueue(queue, {.hidden = (flags & profiling) == 0});
    return addQueue(next.clCreateCommandQueue(context, device, flags, status), {});
}

cl_command_queue createQueueWith(CreateWithProperties create, cl_context context, cl_device_id device,
                                 const cl_queue_properties* given, cl_int* status)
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
        if (const auto queue = create(context, device, changed.data(), status))
            return addQueue(queue, std::move(what));
    }
    return addQueue(create(context, device, given, status), {});
}

cl_command_queue createQueueByExtension(cl_context context, cl_device_id device, const cl_queue_properties* given,
                                        cl_int* status)
{
    const auto platform = queryValue<cl_platform_id>(next.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    if (void* create = platform != nullptr
                           ? next.clGetExtensionFunctionAddressForPlatform(platform, extensionCall.data())
                           : nullptr)
        return createQueueWith(reinterpret_cast<CreateWithProperties>(create), context, device, given, status);
    if (status != nullptr)
        *status = CL_INVALID_DEVICE;
    return nullptr;
}

cl_int getQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void* value, size_t* size)
{
    ProfiledQueue what;
    if (name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_PROPERTIES_ARRAY)
        withLayer([&](Layer& layer) { what = layer.queues.find(queue); });
    if (what.hidden && name == CL_QUEUE_PROPERTIES_ARRAY &&
        next.clGetCommandQueueInfo(queue, name, 0, nullptr, nullptr) == CL_SUCCESS)
        return answer(what.givenProperties.data(), what.givenProperties.size() * sizeof(cl_queue_properties), room,
                      value, size);
    const cl_int status = next.clGetCommandQueueInfo(queue, name, room, value, size);
    if (what.hidden && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value != nullptr)
        *static_cast<cl_command_queue_properties*>(value) &= ~profiling;
    return status;
}

} // namespace

void hookQueues(cl_icd_dispatch& table)
{
    table.clCreateCommandQueue = createQueue;
    table.clCreateCommandQueueWithProperties = [](auto... arguments) {
        return createQueueWith(next.clCreateCommandQueueWithProperties, arguments...);
    };
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
        void* address = next.clGetExtensionFunctionAddressForPlatform(platform, name);
        return address != nullptr && name == extensionCall ? reinterpret_cast<void*>(createQueueByExtension) : address;
    };
    table.clGetCommandQueueInfo = getQueueInfo;
}

} // namespace ndtune::layer
