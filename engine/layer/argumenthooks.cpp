// Follows kernels' arguments and the objects that can be one, for copies.

#include "engine/layer/hooks.h"

#include <cstring>

namespace ndtune::layer {

namespace {

using Table = cl_icd_dispatch;

template <ObjectKind Kind>
void addObject(Layer& layer, const void* handle)
{
    if (handle != nullptr)
        layer.objects.add(handle, Kind);
}

template <ObjectKind Kind, auto... Calls>
void followCreation(Table& table)
{
    (follow<Calls, addObject<Kind>>(table), ...);
}

void setArgument(Layer& layer, cl_kernel handle, cl_uint index, Argument argument)
{
    if (const auto kernel = layer.kernels.find(handle))
        kernel->arguments.at(index) = std::move(argument);
}

} // namespace

void hookArguments(Table& table)
{
    followCreation<ObjectKind::Memory, &Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
                   &Table::clCreateSubBuffer, &Table::clCreateImage, &Table::clCreateImageWithProperties,
                   &Table::clCreateImage2D, &Table::clCreateImage3D>(table);
    followCreation<ObjectKind::Graphics, &Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture,
                   &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D, &Table::clCreateFromGLRenderbuffer,
                   &Table::clCreateFromEGLImageKHR>(table);
    followCreation<ObjectKind::Pipe, &Table::clCreatePipe>(table);
    followCreation<ObjectKind::Sampler, &Table::clCreateSampler, &Table::clCreateSamplerWithProperties>(table);
    countHolds<&Table::clRetainMemObject, &Table::clReleaseMemObject, &Layer::objects>(table);
    countHolds<&Table::clRetainSampler, &Table::clReleaseSampler, &Layer::objects>(table);

    table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
        const cl_int status = next.clSetKernelArg(kernel, index, size, value);
        if (status != CL_SUCCESS)
            return status;
        withLayer([&](Layer& layer) {
            Argument argument{.size = size};
            if (value != nullptr)
                argument.bytes.assign(static_cast<const char*>(value), size);
            // Drivers seldom tell an argument's type, so a value that is a living object's handle is taken for it.
            if (const void* handle = nullptr; value != nullptr && size == sizeof(handle)) {
                std::memcpy(&handle, value, size);
                argument.object = layer.objects.find(handle);
            }
            setArgument(layer, kernel, index, std::move(argument));
        });
        return status;
    };
    table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* pointer) {
        const cl_int status = next.clSetKernelArgSVMPointer(kernel, index, pointer);
        const Argument argument{
            sizeof(cl_mem), {}, pointer != nullptr ? ObjectKind::SharedVirtualMemory : ObjectKind::None};
        if (status == CL_SUCCESS)
            withLayer([&](Layer& layer) { setArgument(layer, kernel, index, argument); });
        return status;
    };
}

} // namespace ndtune::layer
