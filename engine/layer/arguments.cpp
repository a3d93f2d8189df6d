#include "engine/layer/arguments.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"

#include <algorithm>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

namespace ndtune::layer {

namespace {

using Kind = LaunchCopy::Argument::Kind;
using Names = std::initializer_list<std::pair<cl_uint, const char*>>;

const Names channelOrders{{CL_R, "R"},
                          {CL_A, "A"},
                          {CL_RG, "RG"},
                          {CL_RA, "RA"},
                          {CL_RGBA, "RGBA"},
                          {CL_BGRA, "BGRA"},
                          {CL_ARGB, "ARGB"},
                          {CL_DEPTH, "DEPTH"},
                          {CL_INTENSITY, "INTENSITY"},
                          {CL_LUMINANCE, "LUMINANCE"}};
const Names channelTypes{
    {CL_SNORM_INT8, "snorm_int8"},         {CL_SNORM_INT16, "snorm_int16"},     {CL_UNORM_INT8, "unorm_int8"},
    {CL_UNORM_INT16, "unorm_int16"},       {CL_SIGNED_INT8, "signed_int8"},     {CL_SIGNED_INT16, "signed_int16"},
    {CL_SIGNED_INT32, "signed_int32"},     {CL_UNSIGNED_INT8, "unsigned_int8"}, {CL_UNSIGNED_INT16, "unsigned_int16"},
    {CL_UNSIGNED_INT32, "unsigned_int32"}, {CL_HALF_FLOAT, "half_float"},       {CL_FLOAT, "float"}};
const Names addressingModes{{CL_ADDRESS_NONE, "none"},
                            {CL_ADDRESS_CLAMP_TO_EDGE, "clamp_to_edge"},
                            {CL_ADDRESS_CLAMP, "clamp"},
                            {CL_ADDRESS_REPEAT, "repeat"},
                            {CL_ADDRESS_MIRRORED_REPEAT, "mirrored_repeat"}};
const Names filters{{CL_FILTER_NEAREST, "nearest"}, {CL_FILTER_LINEAR, "linear"}};

std::string nameOf(const Names& names, cl_uint value, const char* what)
{
    for (const auto& [known, name] : names) {
        if (known == value)
            return name;
    }
    throw Error(formatText("it uses the {} {:#x}, which a problem file cannot name", what, value));
}

template <typename Value>
Value memoryInfo(cl_mem object, cl_mem_info name)
{
    return queryValue<Value>(next.clGetMemObjectInfo, object, name);
}

/// Whether the pointer leads to an object of the kernel's driver, all of which start with the same dispatch table.
/// Extension functions make objects behind the layer's back. A pipe reads any address without faulting.
bool isDriverObject(const void* pointer, cl_kernel kernel)
{
    std::array<int, 2> ends{};
    if (pointer == nullptr || ::pipe2(ends.data(), O_CLOEXEC) != 0)
        return false;
    const Descriptor outlet(ends[0]);
    const Descriptor inlet(ends[1]);
    std::array<char, sizeof(void*)> start{};
    return ::write(inlet.get(), pointer, start.size()) == sizeof(void*) &&
           ::read(outlet.get(), start.data(), start.size()) == sizeof(void*) &&
           std::memcmp(start.data(), kernel, start.size()) == 0;
}

/// A memory object among the arguments, and the part of an allocation that it covers.
struct View {
    cl_mem object = nullptr;
    cl_mem root = nullptr;
    std::size_t start = 0;
    std::size_t end = 0;
    LaunchCopy::Memory memory;
    std::array<std::size_t, 3> pixels{};
    bool needsBuffer = false; ///< an image that can only be made from one
};

void describeImage(View& view, cl_mem_object_type type)
{
    if (queryValue<cl_uint>(next.clGetImageInfo, view.object, CL_IMAGE_NUM_MIP_LEVELS) > 1)
        throw Error("it uses an image with mipmaps, which a problem file cannot describe");
    view.needsBuffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    const auto size = [&](cl_image_info name) {
        return queryValue<std::size_t>(next.clGetImageInfo, view.object, name);
    };
    const auto format = queryValue<cl_image_format>(next.clGetImageInfo, view.object, CL_IMAGE_FORMAT);
    const bool isRow = view.needsBuffer || type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const bool isArray = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    LaunchCopy::Memory& memory = view.memory;
    memory.channels = nameOf(channelOrders, format.image_channel_order, "channel order");
    memory.channelType = nameOf(channelTypes, format.image_channel_data_type, "channel type");
    memory.rowPitch = isRow ? 0 : size(CL_IMAGE_ROW_PITCH);
    memory.width = size(CL_IMAGE_WIDTH);
    memory.height = isRow ? 0 : size(CL_IMAGE_HEIGHT);
    memory.depth = type == CL_MEM_OBJECT_IMAGE3D ? size(CL_IMAGE_DEPTH) : 0;
    memory.layers = isArray ? size(CL_IMAGE_ARRAY_SIZE) : 0;

    view.pixels = {1, 1, 1};
    std::size_t axis = 0;
    for (const std::uint64_t extent : {memory.width, memory.height, memory.depth, memory.layers}) {
        if (extent != 0)
            view.pixels.at(axis++) = static_cast<std::size_t>(extent);
    }
    memory.bytes = view.pixels[0] * view.pixels[1] * view.pixels[2] * size(CL_IMAGE_ELEMENT_SIZE);
    view.end = view.start + static_cast<std::size_t>(std::max(memory.bytes, memory.rowPitch * memory.height));
}

View describeMemory(cl_mem object, const std::string& name)
{
    View view{.object = object, .root = object};
    view.memory.name = name;
    view.memory.bytes = memoryInfo<std::size_t>(object, CL_MEM_SIZE);
    view.memory.readOnly = (memoryInfo<cl_mem_flags>(object, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0;
    while (const auto parent = memoryInfo<cl_mem>(view.root, CL_MEM_ASSOCIATED_MEMOBJECT)) {
        view.start += memoryInfo<std::size_t>(view.root, CL_MEM_OFFSET);
        view.root = parent;
    }
    view.end = view.start + static_cast<std::size_t>(view.memory.bytes);
    if (const auto type = memoryInfo<cl_mem_object_type>(object, CL_MEM_TYPE); type != CL_MEM_OBJECT_BUFFER)
        describeImage(view, type);
    return view;
}

/// Views that overlap become parts of one buffer, which holds only what they cover.
std::vector<Region> layOut(std::vector<View> views, LaunchCopy& copy)
{
    std::vector<cl_mem> roots;
    for (const View& view : views)
        roots.push_back(view.root);
    std::ranges::stable_sort(views, {}, [&](const View& view) {
        return std::pair(std::ranges::find(roots, view.root) - roots.begin(), view.start);
    });
    std::vector<Region> regions;
    for (auto first = views.begin(); first != views.end();) {
        std::size_t end = first->end;
        auto last = first + 1;
        for (; last != views.end() && last->root == first->root && last->start < end; ++last)
            end = std::max(end, last->end);
        if (last == first + 1 && !first->needsBuffer) {
            regions.push_back({copy.memory.size(), first->object, 0, first->pixels});
            copy.memory.push_back(first->memory);
            first = last;
            continue;
        }
        const std::string parent = "around_" + first->memory.name;
        const std::size_t start = first->start;
        regions.push_back({copy.memory.size(), first->root, start});
        copy.memory.push_back({.name = parent, .bytes = end - start});
        for (; first != last; ++first) {
            if (!first->memory.channels.empty() &&
                (first->start != start || memoryInfo<cl_uint>(first->root, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER))
                throw Error(
                    "an image shares memory with another argument in a way that a problem file cannot describe");
            first->memory.parent = parent;
            first->memory.offset = first->start - start;
            copy.memory.push_back(first->memory);
        }
    }
    return regions;
}

LaunchCopy::Sampler describeSampler(cl_sampler sampler, const std::string& name)
{
    const auto info = [&](cl_sampler_info what) { return queryValue<cl_uint>(next.clGetSamplerInfo, sampler, what); };
    return {name, info(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE,
            nameOf(addressingModes, info(CL_SAMPLER_ADDRESSING_MODE), "addressing mode"),
            nameOf(filters, info(CL_SAMPLER_FILTER_MODE), "filter")};
}

} // namespace

std::vector<Region> describeArguments(cl_kernel handle, const Kernel& kernel, LaunchCopy& copy)
{
    if (kernel.reachesSharedMemory)
        throw Error("it uses shared virtual memory");
    std::vector<View> views;
    for (cl_uint index = 0; index < kernel.arguments.size(); ++index) {
        const Argument& argument = kernel.arguments[index];
        const std::string name = formatText("arg{}", index);
        const auto refuse = [&](const char* what) { throw Error(formatText("argument {} is {}", index, what)); };
        void* const pointer = argument.pointer();

        if (argument.object == ObjectKind::SharedVirtualMemory) {
            refuse("shared virtual memory");
        } else if (argument.object == ObjectKind::Graphics) {
            refuse("a GL or EGL object");
        } else if (argument.object == ObjectKind::Pipe) {
            refuse("a pipe");
        } else if (argument.size == 0) {
            refuse("set through an extension, which the layer cannot see");
        } else if (argument.object == ObjectKind::Memory) {
            auto view = std::ranges::find(views, static_cast<cl_mem>(pointer), &View::object);
            if (view == views.end())
                view = views.insert(view, describeMemory(static_cast<cl_mem>(pointer), name));
            copy.arguments.push_back({Kind::Named, view->memory.name});
        } else if (argument.object == ObjectKind::Sampler) {
            copy.samplers.push_back(describeSampler(static_cast<cl_sampler>(pointer), name));
            copy.arguments.push_back({Kind::Named, name});
        } else if (argument.bytes.empty()) {
            copy.arguments.push_back({argument.isLocal ? Kind::Local : Kind::Null, {}, argument.size});
        } else if (isDriverObject(pointer, handle)) {
            refuse("a device queue, or an object that an extension made");
        } else {
            copy.arguments.push_back({Kind::Bytes, argument.bytes});
        }
    }
    return layOut(std::move(views), copy);
}

} // namespace ndtune::layer
