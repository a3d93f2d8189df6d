#include "engine/opencl/context.h"

#include "engine/base/format.h"
#include "engine/opencl/deviceharness.h"
#include "engine/opencl/deviceinfo.h"
#include "engine/opencl/errornames.h"
#include "engine/opencl/eventtimes.h"

#include <cstdio>

namespace ndtune {

namespace {

// From cl_arm_printf.
constexpr cl_context_properties armPrintfCallback = 0x40B0;
constexpr cl_context_properties armPrintfBufferSize = 0x40B1;
constexpr cl_context_properties printfBufferBytes = 1 << 20;

void printKernelOutput(const char* text, std::size_t length, std::size_t /*complete*/, void* /*userData*/)
{
    std::fwrite(text, 1, length, stdout);
}

std::vector<cl::Device> allDevices()
{
    std::vector<cl::Platform> platforms;
    std::vector<cl::Device> all;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error&) {
        return all; // The loader reports "no platform" as an error.
    }
    for (const cl::Platform& platform : platforms) {
        try {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            all.insert(all.end(), devices.begin(), devices.end());
        } catch (const cl::Error&) {
            continue; // A driver without its hardware must not hide the other platforms.
        }
    }
    return all;
}

} // namespace

std::vector<DeviceInfo> listDevices()
{
    std::vector<DeviceInfo> infos;
    for (const cl::Device& device : allDevices())
        infos.push_back(queryDevice(device()));
    return infos;
}

Context::Context(std::size_t deviceIndex)
{
    const auto devices = allDevices();
    if (deviceIndex >= devices.size())
        throw Error(formatText("device {} is no longer there", deviceIndex));
    device = devices[deviceIndex];
    info = queryDevice(device());
    if (openClVersion(info) < 120)
        throw Error(formatText("{} has {}, and NDTune needs OpenCL 1.2 or later", info.name, info.version));
    if (property(CL_DEVICE_ENDIAN_LITTLE, cl_bool{CL_TRUE}) == CL_FALSE)
        throw Error(info.name + " is big-endian, and NDTune's buffers are little-endian");
    // Without this property, the choice of platform is the driver's.
    std::vector<cl_context_properties> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(property(CL_DEVICE_PLATFORM, cl_platform_id{}))};
    // Mali discards a kernel's printf unless the context has a callback for it.
    if (info.hasExtension("cl_arm_printf"))
        properties.insert(properties.end(),
                          {armPrintfCallback, reinterpret_cast<cl_context_properties>(&printKernelOutput),
                           armPrintfBufferSize, printfBufferBytes});
    properties.push_back(0);
    context = cl::Context(device, properties.data());
    queue = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
}

std::string messageOf(const cl::Error& error)
{
    return formatText("{} failed with {}", error.what(), openClErrorName(error.err()));
}

double deviceMilliseconds(const cl::Event& event)
{
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    return millisecondsBetween(start, end);
}

} // namespace ndtune
