#include "engine/layer/overlap.h"

#include <algorithm>

namespace ndtune::layer {

MemoryExtent extentOf(cl_mem object)
{
    std::size_t bytes = queryValue<std::size_t>(next.clGetMemObjectInfo, object, CL_MEM_SIZE);
    const bool isBuffer =
        queryValue<cl_mem_object_type>(next.clGetMemObjectInfo, object, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
    std::size_t start = 0;
    while (const auto parent = queryValue<cl_mem>(next.clGetMemObjectInfo, object, CL_MEM_ASSOCIATED_MEMOBJECT)) {
        start += queryValue<std::size_t>(next.clGetMemObjectInfo, object, CL_MEM_OFFSET);
        object = parent;
        // An image's size need not count the padding of its rows.
        if (!isBuffer)
            bytes = std::max(bytes, queryValue<std::size_t>(next.clGetMemObjectInfo, object, CL_MEM_SIZE));
    }
    const auto host =
        reinterpret_cast<std::uintptr_t>(queryValue<void*>(next.clGetMemObjectInfo, object, CL_MEM_HOST_PTR));
    return {host != 0 ? nullptr : object, host + start, host + start + bytes};
}

bool sharesMemory(const Argument& a, const Argument& b)
{
    const auto isMemory = [](const Argument& argument) {
        return argument.object != ObjectKind::None && argument.object != ObjectKind::Sampler;
    };
    if (!isMemory(a) || !isMemory(b))
        return false;
    if (a.object != ObjectKind::Memory || b.object != ObjectKind::Memory)
        return true;
    return a.extent.allocation == b.extent.allocation && a.extent.start < b.extent.end && b.extent.start < a.extent.end;
}

ArgumentHistory argumentsOf(const Kernel& kernel)
{
    ArgumentHistory history{.known = true};
    for (unsigned index = 0; index < kernel.arguments.size(); ++index) {
        const Argument& argument = kernel.arguments[index];
        if (argument.object == ObjectKind::None && !argument.bytes.empty())
            history.constantScalars[index] = argument.bytes;
        for (unsigned other = 0; other < index && argument.object != ObjectKind::None; ++other) {
            if (sharesMemory(argument, kernel.arguments[other]))
                history.overlapping.insert({other, index});
        }
    }
    return history;
}

} // namespace ndtune::layer
