#pragma once

// Only this folder's sources include this header: the bindings take seconds to compile.
#define CL_HPP_TARGET_OPENCL_VERSION 300
// The floor is 1.2, but with that figure some releases of the bindings do not compile.
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "engine/base/device.h"
#include "engine/base/error.h"

namespace ndtune {

struct Context {
    explicit Context(std::size_t deviceIndex);

    cl::Device device;
    DeviceInfo info;
    cl::Context context;
    cl::CommandQueue queue;

    /// A property of the device that DeviceInfo lacks, or `unknown` where the driver does not tell.
    template <typename Type>
    Type property(cl_device_info name, Type unknown) const
    {
        Type value = unknown;
        return clGetDeviceInfo(device(), name, sizeof(Type), &value, nullptr) == CL_SUCCESS ? value : unknown;
    }
};

/// "clCreateBuffer failed with CL_INVALID_BUFFER_SIZE (-61)".
std::string messageOf(const cl::Error& error);

/// Turns the bindings' exceptions into ours.
template <typename Work>
auto translating(Work work)
{
    try {
        return work();
    } catch (const cl::Error& error) {
        throw Error(messageOf(error));
    }
}

/// END minus START of a finished command. Throws Error for stamps that cannot be true.
double deviceMilliseconds(const cl::Event& event);

} // namespace ndtune
