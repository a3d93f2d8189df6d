#pragma once

#include "engine/opencl/deviceinfo.h"

#include <CL/cl_icd.h>

#include <string>
#include <vector>

namespace ndtune::layer {

/// The calls of the next layer, or of the driver. None may be made while a lock is held: a driver's thread can be
/// inside one of the program's callbacks, holding the driver's own lock and about to call this layer.
extern cl_icd_dispatch next;

inline InfoCalls nextInfoCalls()
{
    return {next.clGetPlatformInfo, next.clGetDeviceInfo, next.clGetKernelWorkGroupInfo};
}

// These take a clGet...Info call and its leading arguments. What the driver will not tell is zero or empty.

template <typename Value, typename Call, typename... Leading>
Value queryValue(Call call, Leading... leading)
{
    Value value{};
    return call(leading..., sizeof(Value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <typename Value, typename Call, typename... Leading>
std::vector<Value> queryList(Call call, Leading... leading)
{
    std::size_t bytes = 0;
    if (call(leading..., 0, nullptr, &bytes) != CL_SUCCESS || bytes == 0)
        return {};
    std::vector<Value> values(bytes / sizeof(Value));
    return call(leading..., bytes, values.data(), nullptr) == CL_SUCCESS ? values : std::vector<Value>();
}

template <typename Call, typename... Leading>
std::string queryText(Call call, Leading... leading)
{
    std::vector<char> text = queryList<char>(call, leading...);
    text.push_back('\0');
    return text.data();
}

} // namespace ndtune::layer
