#include "engine/opencl/errornames.h"

#include "engine/base/format.h"

#include <CL/cl.h>

namespace ndtune {

std::string openClErrorName(int status)
{
#define NDTUNE_NAME(code)                                                                                              \
    case code:                                                                                                         \
        return formatText(#code " ({})", status)
    switch (status) {
        NDTUNE_NAME(CL_DEVICE_NOT_FOUND);
        NDTUNE_NAME(CL_DEVICE_NOT_AVAILABLE);
        NDTUNE_NAME(CL_COMPILER_NOT_AVAILABLE);
        NDTUNE_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NDTUNE_NAME(CL_OUT_OF_RESOURCES);
        NDTUNE_NAME(CL_OUT_OF_HOST_MEMORY);
        NDTUNE_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
        NDTUNE_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        NDTUNE_NAME(CL_BUILD_PROGRAM_FAILURE);
        NDTUNE_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        NDTUNE_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NDTUNE_NAME(CL_INVALID_VALUE);
        NDTUNE_NAME(CL_INVALID_DEVICE);
        NDTUNE_NAME(CL_INVALID_CONTEXT);
        NDTUNE_NAME(CL_INVALID_COMMAND_QUEUE);
        NDTUNE_NAME(CL_INVALID_MEM_OBJECT);
        NDTUNE_NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        NDTUNE_NAME(CL_INVALID_IMAGE_SIZE);
        NDTUNE_NAME(CL_INVALID_SAMPLER);
        NDTUNE_NAME(CL_INVALID_BINARY);
        NDTUNE_NAME(CL_INVALID_BUILD_OPTIONS);
        NDTUNE_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        NDTUNE_NAME(CL_INVALID_KERNEL_NAME);
        NDTUNE_NAME(CL_INVALID_KERNEL);
        NDTUNE_NAME(CL_INVALID_ARG_INDEX);
        NDTUNE_NAME(CL_INVALID_ARG_VALUE);
        NDTUNE_NAME(CL_INVALID_ARG_SIZE);
        NDTUNE_NAME(CL_INVALID_KERNEL_ARGS);
        NDTUNE_NAME(CL_INVALID_WORK_DIMENSION);
        NDTUNE_NAME(CL_INVALID_WORK_GROUP_SIZE);
        NDTUNE_NAME(CL_INVALID_WORK_ITEM_SIZE);
        NDTUNE_NAME(CL_INVALID_GLOBAL_OFFSET);
        NDTUNE_NAME(CL_INVALID_EVENT);
        NDTUNE_NAME(CL_INVALID_OPERATION);
        NDTUNE_NAME(CL_INVALID_BUFFER_SIZE);
        NDTUNE_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
        NDTUNE_NAME(CL_INVALID_IMAGE_DESCRIPTOR);
    default:
        return formatText("OpenCL error {}", status);
    }
#undef NDTUNE_NAME
}

} // namespace ndtune
