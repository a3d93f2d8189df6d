// An OpenCL driver for a Mali that is not there: it has the batch size modifier, non-uniform groups and images made
// from buffers. Kernels do nothing, and take a time that follows from their sizes. The calls that tests look for are
// appended to the file that MOCK_LOG names. Other MOCK_ variables change what it offers.

#include "tests/mockicd/objects.h"

#include <array>

namespace mock {

namespace {

const char* version()
{
    return isOld() ? "OpenCL 1.2 mock" : "OpenCL 3.0 mock";
}

cl_int platformInfo(cl_platform_id, cl_uint name, std::size_t room, void* target, std::size_t* needed)
{
    const Answer answer{room, target, needed};
    const char* given = std::getenv("MOCK_PLATFORM");
    return answer.text(name == CL_PLATFORM_VERSION      ? version()
                       : name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : given != nullptr               ? given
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
        return answer.text(version());
    case CL_DEVICE_EXTENSIONS:
        return answer.text(isOld() ? ""
                                   : "cl_arm_scheduling_controls cl_khr_image2d_from_buffer cl_khr_fp16 cl_arm_printf");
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
        return answer.value(cl_ulong{setting("MOCK_MEMORY", 1 << 30)});
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return answer.value(cl_ulong{65536});
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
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

/// As if a kernel printed MOCK_PRINTF, which only cl_arm_printf's callback can hear.
cl_context createContext(const cl_context_properties* properties, cl_uint, const cl_device_id*,
                         void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*), void*, cl_int* status)
{
    using Callback = void (*)(const char*, std::size_t, std::size_t, void*);
    const char* text = std::getenv("MOCK_PRINTF");
    for (; text != nullptr && properties != nullptr && properties[0] != 0; properties += 2) {
        if (properties[0] == 0x40B0) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            reinterpret_cast<Callback>(properties[1])(text, std::strlen(text), 1, nullptr);
    }
    return make<cl_context>(status);
}

} // namespace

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
            if (setting("MOCK_MADE_UP_TIMES", 0) != 0)
                return Answer{room, target, needed}.value(cl_ulong{name == CL_PROFILING_COMMAND_END ? 3U : 2U});
            return Answer{room, target, needed}.value(1'000'000'000 +
                                                      (name == CL_PROFILING_COMMAND_END ? object(event).number : 0));
        };
        table.clCreateContext = createContext;
        create(table.clCreateCommandQueue);
        create(table.clCreateCommandQueueWithProperties);
        table.clGetCommandQueueInfo = [](cl_command_queue, cl_uint name, std::size_t room, void* target,
                                         std::size_t* needed) {
            const Answer answer{room, target, needed};
            return name == CL_QUEUE_PROPERTIES ? answer.value(cl_bitfield{0}) : answer.value(&platformAndDevice());
        };
        succeed(table.clRetainDevice);
        succeed(table.clReleaseDevice);
        succeed(table.clFlush);
        succeed(table.clWaitForEvents);
        count(table.clRetainContext, table.clReleaseContext);
        count(table.clRetainCommandQueue, table.clReleaseCommandQueue);
        count(table.clRetainEvent, table.clReleaseEvent);
        addPrograms(table);
        addMemory(table);
        if (isOld()) {
            table.clCreateCommandQueueWithProperties = nullptr;
            table.clSetKernelExecInfo = nullptr;
        }
        return table;
    }();
    return &made;
}

} // namespace mock

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name)
{
    if (std::strcmp(name, "clGetPlatformInfo") == 0)
        return reinterpret_cast<void*>(mock::platformInfo);
    return std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? reinterpret_cast<void*>(mock::listPlatforms) : nullptr;
}
