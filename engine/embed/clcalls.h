#pragma once

#include "engine/base/error.h"
#include "engine/base/size3.h"
#include "engine/embed/tuner.h"
#include "engine/opencl/errornames.h"

namespace ndtune::embed {

template <auto release>
struct Releaser {
    void operator()(auto* handle) const { release(handle); }
};
using OwnedMemory = std::unique_ptr<_cl_mem, Releaser<clReleaseMemObject>>;
using OwnedQueue = std::unique_ptr<_cl_command_queue, Releaser<clReleaseCommandQueue>>;
using OwnedEvent = std::unique_ptr<_cl_event, Releaser<clReleaseEvent>>;
using OwnedDevice = std::unique_ptr<_cl_device_id, Releaser<clReleaseDevice>>;

inline void require(cl_int status, const char* what)
{
    if (status != CL_SUCCESS)
        throw Error(std::string(what) + " failed with " + openClErrorName(status));
}

/// One of the clGet...Info calls, for a value of fixed size.
template <typename Value, typename Call, typename Handle>
Value infoOf(Call call, Handle handle, cl_uint name)
{
    Value value{};
    require(call(handle, name, sizeof value, &value, nullptr), "an OpenCL query");
    return value;
}

inline Size3 toSize3(const Tuner::Local& size)
{
    return {size[0], size[1], size[2]};
}

inline Tuner::Local toLocal(const Size3& size)
{
    return {static_cast<std::size_t>(size[0]), static_cast<std::size_t>(size[1]), static_cast<std::size_t>(size[2])};
}

/// How one launch is made.
struct Setting {
    Tuner::Local local{};
    int wbsm = 0;
};

/// The arguments of Dispatch::enqueue.
struct Slice {
    cl_kernel kernel;
    const Tuner::Range& global;
    const Tuner::Range& offset;
    const std::vector<cl_event>& waitList;
    cl_event* event;
};

inline cl_int enqueueSlice(cl_command_queue queue, const Slice& slice, const Tuner::Local& local)
{
    Tuner::Local offset{};
    for (cl_uint axis = 0; axis < slice.offset.dimensions && axis < 3; ++axis)
        offset[axis] = slice.offset.size[axis];
    return clEnqueueNDRangeKernel(queue, slice.kernel, slice.global.dimensions,
                                  slice.offset.dimensions > 0 ? offset.data() : nullptr, slice.global.size.data(),
                                  local[0] == 0 ? nullptr : local.data(), static_cast<cl_uint>(slice.waitList.size()),
                                  slice.waitList.empty() ? nullptr : slice.waitList.data(), slice.event);
}

} // namespace ndtune::embed
