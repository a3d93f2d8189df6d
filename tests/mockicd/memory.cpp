#include "tests/mockicd/objects.h"

namespace mock {

void addMemory(cl_icd_dispatch& table)
{
    create(table.clCreateBuffer);
    table.clCreateSubBuffer = [](cl_mem, cl_mem_flags, cl_buffer_create_type, const void* region, cl_int* status) {
        record("sub-buffer at ", static_cast<const cl_buffer_region*>(region)->origin);
        return make<cl_mem>(status);
    };
    create(table.clCreateSampler);
    table.clCreateImage = [](cl_context, cl_mem_flags, const cl_image_format*, const cl_image_desc* shape, void*,
                             cl_int* status) {
        record("image ", shape->image_width, "x", shape->image_height, shape->buffer != nullptr ? " from a buffer" : "",
               " pitch ", shape->image_row_pitch);
        return make<cl_mem>(status);
    };
    table.clEnqueueReadBuffer = [](cl_command_queue, cl_mem, cl_bool, std::size_t, std::size_t size, void* target,
                                   cl_uint, const cl_event*, cl_event*) {
        std::memset(target, 0, size);
        return cl_int{CL_SUCCESS};
    };
    table.clEnqueueCopyBufferToImage = [](cl_command_queue, cl_mem, cl_mem, std::size_t, const std::size_t*,
                                          const std::size_t*, cl_uint, const cl_event*, cl_event* event) {
        record("copy to an image");
        if (event != nullptr)
            *event = make<cl_event>(nullptr, {.number = 1000});
        return cl_int{CL_SUCCESS};
    };
    succeed(table.clEnqueueWriteBuffer);
    table.clEnqueueFillBuffer = [](cl_command_queue, cl_mem, const void*, std::size_t patternBytes, std::size_t offset,
                                   std::size_t size, cl_uint, const cl_event*, cl_event*) {
        if (patternBytes < 4 && (offset + size) >> 32 != 0)
            record("a narrow fill beyond 4 GiB");
        return cl_int{size != 0 && size % patternBytes == 0 ? CL_SUCCESS : CL_INVALID_VALUE};
    };
    succeed(table.clEnqueueCopyBuffer);
    succeed(table.clEnqueueCopyBufferRect);
    succeed(table.clEnqueueCopyImageToBuffer);
    count(table.clRetainMemObject, table.clReleaseMemObject);
    count(table.clRetainSampler, table.clReleaseSampler);
}

} // namespace mock
