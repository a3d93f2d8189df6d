// Follows kernels' arguments and the objects that can be one.

#include "engine/layer/hooks.h"

#include "engine/layer/overlap.h"

namespace ndtune::layer {

namespace {

std::atomic<std::uint64_t> objectsMade = 0;

template <ObjectKind Kind>
void addObject(Layer& layer, void* handle)
{
    if (handle == nullptr)
        return;
    const MemoryExtent extent = Kind == ObjectKind::Memory ? extentOf(static_cast<cl_mem>(handle)) : MemoryExtent();
    layer.objects.add(handle, {Kind, extent, ++objectsMade});
}

template <ObjectKind Kind, auto... Calls>
void followCreation(Dispatch& table)
{
    (follow<Calls, addObject<Kind>>(table), ...);
}

void setArgument(Layer& layer, cl_kernel handle, cl_uint index, Argument argument)
{
    if (const auto kernel = layer.kernels.find(handle))
        kernel->arguments.at(index) = std::move(argument);
}

cl_ulong localBytesOf(cl_kernel handle)
{
    const auto program = queryValue<cl_program>(next.clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
    cl_ulong bytes = 0;
    for (const cl_device_id device : queryList<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES))
        bytes += queryValue<cl_ulong>(next.clGetKernelWorkGroupInfo, handle, device, CL_KERNEL_LOCAL_MEM_SIZE);
    return bytes;
}

cl_int setKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value)
{
    // A null pointer and eight bytes of local memory are set by the same call, and only the latter adds to the kernel's
    // local memory. A trial call would tell too, but its error would reach the callback of the program's context.
    bool isLocal = value == nullptr;
    std::optional<cl_ulong> localBefore;
    if (value == nullptr && size == sizeof(cl_mem)) {
        withLayer([&](Layer& layer) {
            const auto kernel = layer.kernels.find(handle);
            if (kernel && kernel->arguments.at(index).size != 0)
                isLocal = kernel->arguments[index].isLocal;
            else if (kernel)
                localBefore = localBytesOf(handle);
        });
    }
    const cl_int status = next.clSetKernelArg(handle, index, size, value);
    if (status != CL_SUCCESS)
        return status;
    withLayer([&](Layer& layer) {
        Argument argument{.size = size, .isLocal = localBefore ? localBytesOf(handle) > *localBefore : isLocal};
        if (value != nullptr)
            argument.bytes.assign(static_cast<const char*>(value), size);
        // Drivers seldom tell an argument's type, so a value that is a living object's handle is taken for it.
        if (const void* pointer = argument.pointer()) {
            const ArgumentObject object = layer.objects.find(pointer);
            argument.object = object.kind;
            argument.extent = object.extent;
            argument.serial = object.serial;
        }
        setArgument(layer, handle, index, std::move(argument));
    });
    return status;
}

} // namespace

void hookArguments(Dispatch& table)
{
    followCreation<ObjectKind::Memory, &Dispatch::clCreateBuffer, &Dispatch::clCreateBufferWithProperties,
                   &Dispatch::clCreateSubBuffer, &Dispatch::clCreateImage, &Dispatch::clCreateImageWithProperties,
                   &Dispatch::clCreateImage2D, &Dispatch::clCreateImage3D>(table);
    followCreation<ObjectKind::Graphics, &Dispatch::clCreateFromGLBuffer, &Dispatch::clCreateFromGLTexture,
                   &Dispatch::clCreateFromGLTexture2D, &Dispatch::clCreateFromGLTexture3D,
                   &Dispatch::clCreateFromGLRenderbuffer, &Dispatch::clCreateFromEGLImageKHR>(table);
    followCreation<ObjectKind::Pipe, &Dispatch::clCreatePipe>(table);
    followCreation<ObjectKind::Sampler, &Dispatch::clCreateSampler, &Dispatch::clCreateSamplerWithProperties>(table);
    countHolds<&Dispatch::clRetainMemObject, &Dispatch::clReleaseMemObject, &Layer::objects>(table);
    countHolds<&Dispatch::clRetainSampler, &Dispatch::clReleaseSampler, &Layer::objects>(table);

    table.clSetKernelArg = setKernelArg;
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
