// An OpenCL driver for a Mali that is not there: it has the batch size modifier, non-uniform groups and images made
// from buffers. Kernels do nothing, and take a time that follows from their sizes. The calls that tests look for are
// appended to the file that MOCK_LOG names. MOCK_CAPABILITIES and MOCK_GROUP_LIMIT change what the device offers.

#include <CL/cl_icd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

namespace {

const cl_icd_dispatch* dispatchTable();

/// Any kind of object. The loader needs the table first.
struct Object {
    const cl_icd_dispatch* dispatch = dispatchTable();
    int references = 1;
    std::string text; ///< a program's source or a kernel's name
    std::vector<std::string> arguments;
    std::int64_t number = 0; ///< a kernel's modifier or an event's nanoseconds
};

template <typename Handle>
Object& object(Handle handle)
{
    return *reinterpret_cast<Object*>(handle);
}

template <typename Handle>
Handle make(cl_int* status, Object made = {})
{
    if (status != nullptr)
        *status = CL_SUCCESS;
    return reinterpret_cast<Handle>(new Object(std::move(made)));
}

Object& platformAndDevice()
{
    static Object one;
    return one;
}

std::size_t setting(const char* name, std::size_t fallback)
{
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtoull(text, nullptr, 0) : fallback;
}

template <typename... Parts>
void record(const Parts&... parts)
{
    if (const char* path = std::getenv("MOCK_LOG")) {
        std::ofstream log(path, std::ios::app);
        (log << ... << parts) << '\n';
    }
}

struct Answer {
    std::size_t room;
    void* target;
    std::size_t* needed;

    cl_int bytes(const void* source, std::size_t size) const
    {
        if (needed != nullptr)
            *needed = size;
        if (target != nullptr && room < size)
            return CL_INVALID_VALUE;
        if (target != nullptr)
            std::memcpy(target, source, size);
        return CL_SUCCESS;
    }
    cl_int text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }
    template <typename Type>
    cl_int value(const Type& given) const
    {
        return bytes(&given, sizeof(Type));
    }
};

cl_int platformInfo(cl_platform_id, cl_uint name, std::size_t room, void* target, std::size_t* needed)
{
    const Answer answer{room, target, needed};
    return answer.text(name == CL_PLATFORM_VERSION      ? "OpenCL 3.0 mock"
                       : name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                                                        : "Mock");
}

cl_int deviceInfo(cl_device_id, cl_uint name, std::size_t room, void* target, std::size_t* needed)
{
    const Answer answer{room, target, needed};
    const std::size_t limit = setting("MOCK_GROUP_LIMIT", 512);
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return answer.value(&platformAndDevice());
    case CL_DEVICE_NAME:
        return answer.text("Mali-G78 r1p0");
    case CL_DEVICE_VERSION:
        return answer.text("OpenCL 3.0 mock");
    case CL_DEVICE_EXTENSIONS:
        return answer.text("cl_arm_scheduling_controls cl_khr_image2d_from_buffer cl_khr_fp16");
    case CL_DEVICE_TYPE:
        return answer.value(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer.value(cl_uint{14});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer.value(limit);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer.value(std::array{limit, limit, limit});
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer.value(cl_ulong{32768});
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer.value(cl_ulong{1} << 30);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return answer.value(cl_uint{1024});
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
        return answer.value(cl_bool{CL_TRUE});
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
        return answer.value(std::size_t{65536});
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
        return answer.value(cl_uint{16});
    case 0x41E4:
        return answer.value(cl_bitfield{setting("MOCK_CAPABILITIES", 1 << 2)});
    default:
        return CL_INVALID_VALUE;
    }
}

cl_kernel createKernel(cl_program program, const char* name, cl_int* status)
{
    const std::string& source = object(program).text;
    const auto open = source.find('(', source.find(std::string(" ") + name + "("));
    Object kernel{.text = name};
    std::istringstream list(source.substr(open + 1, source.find(')', open) - open - 1));
    for (std::string argument; std::getline(list, argument, ',');)
        kernel.arguments.push_back(argument);
    return make<cl_kernel>(status, kernel);
}

cl_int argumentInfo(cl_kernel kernel, cl_uint index, cl_uint name, std::size_t room, void* target, std::size_t* needed)
{
    const Answer answer{room, target, needed};
    std::string declaration = object(kernel).arguments.at(index);
    const bool pointer = declaration.find('*') != std::string::npos;
    std::replace(declaration.begin(), declaration.end(), '*', ' ');
    std::vector<std::string> words;
    std::istringstream stream(declaration);
    for (std::string word; stream >> word;) {
        if (word != "restrict")
            words.push_back(word);
    }
    const auto has = [&](const char* word) { return std::count(words.begin(), words.end(), word) > 0; };
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return answer.text(words.back());
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer.text(words.at(words.size() - 2));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer.value<cl_bitfield>(has("const") ? CL_KERNEL_ARG_TYPE_CONST : 0);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer.value<cl_uint>(has("read_only") ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_NONE);
    default:
        return answer.value<cl_uint>(has("local") ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                     : pointer    ? CL_KERNEL_ARG_ADDRESS_GLOBAL
                                                  : CL_KERNEL_ARG_ADDRESS_PRIVATE);
    }
}

/// After a launch with groups of MOCK_FAULT_ITEMS the context is dead, as after a GPU's memory fault.
bool faulted = false;

/// Groups of 64 with a modifier of 1 are fastest.
cl_int enqueueKernel(cl_command_queue, cl_kernel kernel, cl_uint dimensions, const std::size_t*, const std::size_t* gws,
                     const std::size_t* lws, cl_uint, const cl_event*, cl_event* event)
{
    std::int64_t items = 1;
    std::ostringstream sizes;
    for (cl_uint axis = 0; axis < dimensions; ++axis) {
        items *= lws != nullptr ? static_cast<std::int64_t>(lws[axis]) : 1;
        sizes << ' ' << gws[axis] << '/' << (lws != nullptr ? lws[axis] : 0);
    }
    faulted = faulted || (event != nullptr && static_cast<std::size_t>(items) == setting("MOCK_FAULT_ITEMS", 0));
    record("launch ", object(kernel).text, sizes.str(), " wbsm ", object(kernel).number);
    if (event != nullptr)
        *event = make<cl_event>(
            nullptr, {.number = 100'000 + 3000 * std::abs(items - 64) + 30'000 * std::abs(object(kernel).number - 1)});
    return CL_SUCCESS;
}

/// Sets an entry to a function that does nothing but succeed, and gives the event that its last argument asks for.
template <typename... Arguments>
void succeed(cl_int (*&entry)(Arguments...))
{
    entry = [](Arguments... arguments) {
        const auto give = []<typename Type>([[maybe_unused]] Type argument) {
            if constexpr (std::is_same_v<Type, cl_event*>) {
                if (argument != nullptr)
                    *argument = make<cl_event>(nullptr, {.number = 1000});
            }
        };
        (give(arguments), ...);
        return cl_int{CL_SUCCESS};
    };
}

/// Sets an entry to a function that makes a plain object. Its last argument is the status.
template <typename Handle, typename... Arguments>
void create(Handle (*&entry)(Arguments...))
{
    entry = [](Arguments... arguments) {
        return make<Handle>(std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)));
    };
}

template <typename Handle>
void count(cl_int (*&retain)(Handle), cl_int (*&release)(Handle))
{
    retain = [](Handle handle) { return ++object(handle).references > 0 ? CL_SUCCESS : CL_INVALID_VALUE; };
    release = [](Handle handle) {
        if (--object(handle).references == 0)
            delete &object(handle);
        return cl_int{CL_SUCCESS};
    };
}

void addPrograms(cl_icd_dispatch& table)
{
    table.clCreateProgramWithSource = [](cl_context, cl_uint, const char** texts, const std::size_t*, cl_int* status) {
        return make<cl_program>(status, {.text = texts[0]});
    };
    table.clBuildProgram = [](cl_program, cl_uint, const cl_device_id*, const char* options, auto, void*) {
        record("build ", options);
        return cl_int{CL_SUCCESS};
    };
    table.clGetProgramInfo = [](cl_program, cl_uint, std::size_t room, void* target, std::size_t* needed) {
        return Answer{room, target, needed}.value(&platformAndDevice());
    };
    table.clGetProgramBuildInfo = [](cl_program, cl_device_id, cl_uint, std::size_t room, void* target,
                                     std::size_t* needed) { return Answer{room, target, needed}.text(""); };
    table.clCreateKernel = createKernel;
    table.clGetKernelArgInfo = argumentInfo;
    table.clGetKernelInfo = [](cl_kernel kernel, cl_uint name, std::size_t room, void* target, std::size_t* needed) {
        if (name == CL_KERNEL_PROGRAM)
            return Answer{room, target, needed}.value(&platformAndDevice());
        return Answer{room, target, needed}.value(static_cast<cl_uint>(object(kernel).arguments.size()));
    };
    table.clGetKernelWorkGroupInfo = [](cl_kernel, cl_device_id, cl_uint name, std::size_t room, void* target,
                                        std::size_t* needed) {
        const std::size_t limit = std::min<std::size_t>(setting("MOCK_GROUP_LIMIT", 256), 256);
        return name == CL_KERNEL_WORK_GROUP_SIZE ? Answer{room, target, needed}.value(limit) : CL_INVALID_VALUE;
    };
    table.clSetKernelExecInfo = [](cl_kernel kernel, cl_uint name, std::size_t size, const void* value) {
        if (name != 0x41E6 || size != sizeof(cl_int))
            return CL_INVALID_VALUE;
        object(kernel).number = *static_cast<const cl_int*>(value);
        return CL_SUCCESS;
    };
    succeed(table.clSetKernelArg);
    table.clEnqueueNDRangeKernel = enqueueKernel;
    count(table.clRetainProgram, table.clReleaseProgram);
    count(table.clRetainKernel, table.clReleaseKernel);
}

void addMemory(cl_icd_dispatch& table)
{
    create(table.clCreateBuffer);
    create(table.clCreateSubBuffer);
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
    succeed(table.clEnqueueFillBuffer);
    succeed(table.clEnqueueCopyBuffer);
    succeed(table.clEnqueueCopyBufferRect);
    succeed(table.clEnqueueCopyImageToBuffer);
    count(table.clRetainMemObject, table.clReleaseMemObject);
    count(table.clRetainSampler, table.clReleaseSampler);
}

template <typename Handle>
cl_int listOne(Handle* handles, cl_uint* found)
{
    if (handles != nullptr)
        *handles = reinterpret_cast<Handle>(&platformAndDevice());
    if (found != nullptr)
        *found = 1;
    return CL_SUCCESS;
}

cl_int listPlatforms(cl_uint, cl_platform_id* platforms, cl_uint* found)
{
    return listOne(platforms, found);
}

const cl_icd_dispatch* dispatchTable()
{
    static const cl_icd_dispatch made = [] {
        cl_icd_dispatch table{};
        table.clGetPlatformInfo = platformInfo;
        table.clGetDeviceIDs = [](cl_platform_id, cl_device_type, cl_uint, cl_device_id* devices, cl_uint* found) {
            return listOne(devices, found);
        };
        table.clGetDeviceInfo = deviceInfo;
        table.clGetContextInfo = [](cl_context, cl_uint, std::size_t room, void* target, std::size_t* needed) {
            return Answer{room, target, needed}.value(&platformAndDevice());
        };
        table.clGetEventInfo = [](cl_event, cl_uint, std::size_t room, void* target, std::size_t* needed) {
            return Answer{room, target, needed}.value(cl_int{CL_COMPLETE});
        };
        table.clGetEventProfilingInfo = [](cl_event event, cl_uint name, std::size_t room, void* target,
                                           std::size_t* needed) {
            return Answer{room, target, needed}.value(name == CL_PROFILING_COMMAND_END ? object(event).number : 0);
        };
        create(table.clCreateContext);
        create(table.clCreateCommandQueue);
        create(table.clCreateCommandQueueWithProperties);
        table.clGetCommandQueueInfo = [](cl_command_queue, cl_uint name, std::size_t room, void* target,
                                         std::size_t* needed) {
            const Answer answer{room, target, needed};
            return name == CL_QUEUE_PROPERTIES ? answer.value(cl_bitfield{0}) : answer.value(&platformAndDevice());
        };
        succeed(table.clRetainDevice);
        succeed(table.clReleaseDevice);
        table.clFinish = [](cl_command_queue) { return faulted ? CL_OUT_OF_RESOURCES : CL_SUCCESS; };
        succeed(table.clFlush);
        succeed(table.clWaitForEvents);
        count(table.clRetainContext, table.clReleaseContext);
        count(table.clRetainCommandQueue, table.clReleaseCommandQueue);
        count(table.clRetainEvent, table.clReleaseEvent);
        addPrograms(table);
        addMemory(table);
        return table;
    }();
    return &made;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name)
{
    if (std::strcmp(name, "clGetPlatformInfo") == 0)
        return reinterpret_cast<void*>(platformInfo);
    return std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? reinterpret_cast<void*>(listPlatforms) : nullptr;
}
