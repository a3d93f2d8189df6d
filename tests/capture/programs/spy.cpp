// A layer for tests. It appends each launch that reaches the driver to the file SPY_LOG, refuses the local size whose
// x is SPY_REFUSE, and supplies what PoCL lacks: GL buffers, which are plain ones, and IL, which is source text.
// SPY_DRIVER makes it act like another driver: "arm", "lazy", "late", "mipmaps" or "fussy".

#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <utility>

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

void note(const std::string& line)
{
    if (const char* log = std::getenv("SPY_LOG"))
        std::ofstream(log, std::ios::app) << line + "\n";
}

cl_int answer(const void* bytes, std::size_t count, void* value, std::size_t* size)
{
    if (value != nullptr)
        std::memcpy(value, bytes, count);
    if (size != nullptr)
        *size = count;
    return CL_SUCCESS;
}

bool actsLike(const std::string& driver)
{
    const char* wanted = std::getenv("SPY_DRIVER");
    return wanted != nullptr && driver == wanted;
}

cl_int getDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size)
{
    constexpr cl_bitfield controls = CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM;
    if (name == CL_DEVICE_IL_VERSION)
        return answer("text_1.0", sizeof("text_1.0"), value, size);
    if (name == CL_DEVICE_EXTENSIONS && actsLike("arm"))
        return answer("cl_arm_scheduling_controls", sizeof("cl_arm_scheduling_controls"), value, size);
    if (name == CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM && actsLike("arm"))
        return answer(&controls, sizeof(controls), value, size);
    return next.clGetDeviceInfo(device, name, room, value, size);
}

/// Notes the batch size modifier, and takes the build option of the same extension.
void actLikeArm()
{
    table.clSetKernelExecInfo = [](cl_kernel, cl_kernel_exec_info name, size_t size, const void* value) {
        if (name == CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM && size == sizeof(cl_int))
            note("wbsm " + std::to_string(*static_cast<const cl_int*>(value)));
        return CL_SUCCESS;
    };
    table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices, const char* given,
                              auto... rest) {
        const std::string options = given != nullptr ? given : "";
        return next.clBuildProgram(program, count, devices,
                                   options.substr(0, options.find("-fregister-allocation=")).c_str(), rest...);
    };
}

struct Callback {
    cl_event event = nullptr;
    void (*notify)(cl_event, cl_int, void*) = nullptr;
    void* data = nullptr;
} waiting;

void runCallback()
{
    if (const Callback due = std::exchange(waiting, {}); due.event != nullptr) {
        due.notify(due.event, CL_COMPLETE, due.data);
        next.clReleaseEvent(due.event);
    }
}

/// Runs an event's callback on the caller's thread: in the query that finds it complete, or else in the next flush.
void actLazy()
{
    table.clSetEventCallback = [](cl_event event, cl_int, auto notify, void* data) {
        waiting = {event, notify, data};
        return next.clRetainEvent(event);
    };
    table.clGetEventInfo = [](cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
        const cl_int status = next.clGetEventInfo(event, name, room, value, size);
        if (event == waiting.event && name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
            *static_cast<cl_int*>(value) == CL_COMPLETE)
            runCallback();
        return status;
    };
    table.clFlush = [](cl_command_queue queue) {
        runCallback();
        return next.clFlush(queue);
    };
}

/// The first queries find that nothing has ended, whatever the program has waited for.
void actLate()
{
    table.clGetEventInfo = [](cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
        static int queries = 0;
        constexpr cl_int state = CL_SUBMITTED;
        return name == CL_EVENT_COMMAND_EXECUTION_STATUS && ++queries <= 8
                   ? answer(&state, sizeof(state), value, size)
                   : next.clGetEventInfo(event, name, room, value, size);
    };
}

void addMipmaps()
{
    table.clGetImageInfo = [](cl_mem image, cl_image_info name, size_t room, void* value, size_t* size) {
        constexpr cl_uint levels = 3;
        return name == CL_IMAGE_NUM_MIP_LEVELS ? answer(&levels, sizeof(levels), value, size)
                                               : next.clGetImageInfo(image, name, room, value, size);
    };
}

/// Prints a refused argument, as a program's error callback would.
void actFussy()
{
    table.clSetKernelArg = [](auto... arguments) {
        const cl_int status = next.clSetKernelArg(arguments...);
        if (status != CL_SUCCESS)
            std::puts("an argument was refused");
        return status;
    };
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
        note(name.data() + (" " + text(global, dimensions) + " " + text(local, dimensions)));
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
    table.clGetDeviceInfo = getDeviceInfo;
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
        return std::strcmp(name, "clCreateCommandQueueWithPropertiesKHR") == 0
                   ? reinterpret_cast<void*>(next.clCreateCommandQueueWithProperties)
                   : next.clGetExtensionFunctionAddressForPlatform(platform, name);
    };
    for (const auto& [driver, act] : {std::pair("arm", &actLikeArm),
                                      {"lazy", &actLazy},
                                      {"late", &actLate},
                                      {"mipmaps", &addMipmaps},
                                      {"fussy", &actFussy}}) {
        if (actsLike(driver))
            act();
    }
    return CL_SUCCESS;
}
