#include "tests/capture/programs/scenes.h"

#include <CL/cl_gl.h>

#include <array>

namespace scenes {

namespace {

cl_mem part(cl_mem parent, std::size_t first, std::size_t count)
{
    const cl_buffer_region region{first * sizeof(int), count * sizeof(int)};
    return clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

cl_mem image(const Device& device, cl_mem_object_type type, cl_mem_flags flags)
{
    std::vector<unsigned char> pixels(16 * 8 * 2 * 4);
    for (std::size_t index = 0; index < pixels.size(); ++index)
        pixels[index] = static_cast<unsigned char>(index * 7 + type);
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape{type, 16, 8, 2, 2};
    return clCreateImage(device.context, flags | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr);
}

} // namespace

void everyArgument(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(R"(
        typedef struct { int a; float b; char c; } Mixed;
        kernel void gather(global int* out, global int* same, global int* low, global int* high, global int* apart,
                        global const int* hidden, global int* nothing, global int* none, long wide, float2 pair, Mixed mixed,
                        local int* small, local int* large)
        {
            const size_t i = get_global_id(0);
            large[get_local_id(0)] = hidden[i];
            if (get_local_id(0) == 0)
                small[1] = 5;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[i] = small[1] + large[get_local_id(0)] + (nothing == none) + (int)(wide >> 32);
            low[i + 128] += (int)(pair.y * mixed.b) + mixed.c;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            apart[i] += same[i] + high[i];
        })",
                                           "gather");
    const cl_mem out = device.buffer(1, 64);
    const cl_mem whole = device.buffer(1000, 1024);
    // Some drivers give sub-buffers memory of their own until their parent has been used.
    device.print(whole);
    struct {
        cl_int a = 1;
        cl_float b = 2.5F;
        cl_int c = 9;
    } mixed;
    setArguments(kernel, out, out, part(whole, 128, 256), part(whole, 256, 128), part(whole, 512, 64),
                 device.buffer(7, 64, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS), cl_mem{}, cl_mem{}, cl_long{3} << 32,
                 cl_float2{{1, 4}}, mixed);
    check(clSetKernelArg(kernel, 6, sizeof(cl_mem), nullptr));
    check(clSetKernelArg(kernel, 11, 8, nullptr));
    check(clSetKernelArg(kernel, 12, 64 * sizeof(int), nullptr));
    device.launch(kernel, {64}, {16});
    device.print(out);
    device.print(whole);
}

void images(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(R"(
        kernel void blend(read_only image2d_t flat, read_only image3d_t deep, read_only image2d_array_t stack,
                          sampler_t sampler, write_only image2d_t out)
        {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            const float4 sum = read_imagef(flat, sampler, convert_float2(at) / 5) +
                               read_imagef(deep, (int4)(at, 1, 0)) + read_imagef(stack, (int4)(at, 1, 0));
            write_imagef(out, at, sum / 3);
        })",
                                           "blend");
    const cl_mem out = image(device, CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS);
    setArguments(kernel, image(device, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY),
                 image(device, CL_MEM_OBJECT_IMAGE3D, 0), image(device, CL_MEM_OBJECT_IMAGE2D_ARRAY, 0),
                 clCreateSampler(device.context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, nullptr), out);
    device.launch(kernel, {16, 8});
    const cl_mem pixels = device.buffer(0, 16 * 8);
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{16, 8, 1};
    check(clEnqueueCopyImageToBuffer(device.queue, out, pixels, origin.data(), region.data(), 0, 0, nullptr, nullptr));
    device.print(pixels);

    const cl_kernel fromRow = device.kernel(R"(
        kernel void fromRow(read_only image1d_buffer_t row, global int* out)
        {
            out[get_global_id(0)] = read_imagei(row, (int)get_global_id(0)).y;
        })",
                                            "fromRow");
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D_BUFFER, 32};
    shape.buffer = device.buffer(9);
    setArguments(fromRow, clCreateImage(device.context, 0, &format, &shape, nullptr, nullptr), pixels);
    device.launch(fromRow, {32});
    device.print(pixels);
}

/// Needs the spy layer, for its GL buffer.
void unreplayable(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    setArguments(kernel, clCreateFromGLBuffer(device.context, CL_MEM_READ_WRITE, 1024, nullptr), 3);
    device.launch(kernel, {32});
    check(clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(device.context, CL_MEM_READ_WRITE, 1024, 0)));
    device.launch(kernel, {64});
    // Straight from the driver's own table, as an extension's function would make it.
    using Create = decltype(&clCreateBuffer);
    constexpr std::size_t placeOfCreateBuffer = 14;
    const Create create = (*reinterpret_cast<Create**>(device.context))[placeOfCreateBuffer];
    setArguments(kernel, create(device.context, CL_MEM_READ_WRITE, 1024, nullptr, nullptr));
    device.launch(kernel, {128});
    check(clFinish(device.queue));
}

/// The kernel's buffer lives on only through a part of it.
void released(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    const cl_mem whole = device.buffer();
    const cl_mem start = part(whole, 0, 128);
    setArguments(kernel, whole, 3);
    check(clReleaseMemObject(whole));
    device.launch(kernel, {length});
    device.print(start);
}

} // namespace scenes
