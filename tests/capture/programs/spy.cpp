// A layer for tests. It appends each launch that reaches the driver to the file SPY_LOG, refuses the local size whose
// x is SPY_REFUSE, and supplies what PoCL lacks: GL buffers, which are plain ones, and IL, which is source text.

#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

namespace {

cl_icd_dispatch next;
cl_icd_dispatch table;

std::string text(const std::size_t* size, cl_uint dimensions)
{
    std::string result = size != nullptr ? std::to_string(size[0]) : "driver";
    for (cl_uint axis = 1; size != nullptr && axis < dimensions; ++axis)
        result += "x" + std::to_string(size[axis]);
    return result;
}

} // namespace

cl_int clGetLayerInfo(cl_layer_info name, size_t, void* value, size_t* size)
{
    if (name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    if (value != nullptr)
        *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
    if (size != nullptr)
        *size = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* countOut, const cl_icd_dispatch** tableOut)
{
    *countOut = std::min<cl_uint>(count, sizeof(next) / sizeof(void*));
    std::memcpy(&next, target, *countOut * sizeof(void*));
    table = next;
    *tableOut = &table;
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t* offset, const size_t* global, const size_t* local,
                                      auto... rest) -> cl_int {
        std::array<char, 256> name{};
        next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        if (const char* log = std::getenv("SPY_LOG"))
            std::ofstream(log, std::ios::app)
                << name.data() + (" " + text(global, dimensions) + " " + text(local, dimensions) + "\n");
        if (const char* refused = std::getenv("SPY_REFUSE"); refused != nullptr && text(local, 1) == refused)
            return CL_OUT_OF_RESOURCES;
        return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, rest...);
    };
    table.clCreateFromGLBuffer = [](cl_context context, cl_mem_flags flags, cl_GLuint bytes, int* status) {
        return next.clCreateBuffer(context, flags, bytes, nullptr, status);
    };
    table.clCreateProgramWithIL = [](cl_context context, const void* il, size_t length, cl_int* status) {
        const auto* source = static_cast<const char*>(il);
        return next.clCreateProgramWithSource(context, 1, &source, &length, status);
    };
    return CL_SUCCESS;
}
