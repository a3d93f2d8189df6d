// An OpenCL layer that appends "KERNEL X Y Z" for each launch's local size to the file that LAUNCH_SPY_LOG names.
// It sits between the engine and the driver, so it sees what was launched and not what the engine believes.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace {

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch dispatch{};

cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                          const size_t* global, const size_t* local, cl_uint waits, const cl_event* waitList,
                          cl_event* event)
{
    std::array<char, 256> name{};
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
    if (const char* path = std::getenv("LAUNCH_SPY_LOG")) {
        std::ofstream log(path, std::ios::app);
        log << name.data();
        for (cl_uint axis = 0; axis < 3; ++axis)
            log << ' ' << (local == nullptr ? 0 : axis < dimensions ? local[axis] : 1);
        log << '\n';
    }
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, waitList, event);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int CL_API_CALL clGetLayerInfo(cl_layer_info what, size_t size, void* value, size_t* sizeNeeded)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (what != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof(version)))
        return CL_INVALID_VALUE;
    if (value != nullptr)
        std::memcpy(value, &version, sizeof(version));
    if (sizeNeeded != nullptr)
        *sizeNeeded = sizeof(version);
    return CL_SUCCESS;
}

extern "C" cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* ownEntries,
                                          const cl_icd_dispatch** own)
{
    driver = target;
    *ownEntries = std::min<cl_uint>(entries, sizeof(dispatch) / sizeof(void*));
    std::memcpy(&dispatch, target, *ownEntries * sizeof(void*));
    dispatch.clEnqueueNDRangeKernel = launch;
    *own = &dispatch;
    return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
