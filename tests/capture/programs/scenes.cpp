// capture_scenes SCENE [WORD...]: small OpenCL programs whose output depends on every launch.

#include "tests/capture/programs/scenes.h"

#include <CL/cl_ext.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>

#include <sys/wait.h>
#include <unistd.h>

namespace scenes {

void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        std::fprintf(stderr, "OpenCL error %d\n", status);
        std::exit(99);
    }
}

Device::Device()
{
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, nullptr));
    context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, id, 0, nullptr);
}

cl_program Device::build(const std::string& source, const char* options) const
{
    const char* text = source.c_str();
    const cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    check(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return program;
}

cl_kernel Device::kernel(const std::string& source, const char* name, const char* options) const
{
    const cl_program program = build(source, options);
    const cl_kernel kernel = clCreateKernel(program, name, nullptr);
    check(clReleaseProgram(program));
    return kernel;
}

cl_mem Device::buffer(int first, std::size_t count, cl_mem_flags flags) const
{
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), first);
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(int), values.data(), nullptr);
}

void Device::launch(cl_kernel kernel, const Sizes& global, const Sizes& local, const Sizes& offset) const
{
    check(clEnqueueNDRangeKernel(queue, kernel, static_cast<cl_uint>(global.size()),
                                 offset.empty() ? nullptr : offset.data(), global.data(),
                                 local.empty() ? nullptr : local.data(), 0, nullptr, nullptr));
}

void Device::print(cl_mem buffer) const
{
    std::size_t bytes = 0;
    check(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(bytes), &bytes, nullptr));
    std::vector<unsigned> values(bytes / sizeof(unsigned));
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr));
    std::printf("%08x\n", std::accumulate(values.begin(), values.end(), 0U, [](auto a, auto b) { return a * 31 + b; }));
    std::fflush(stdout);
}

void Device::scaleOnce(cl_program program, const Sizes& local) const
{
    cl_kernel kernel = nullptr;
    check(clCreateKernelsInProgram(program, 1, &kernel, nullptr));
    const cl_mem data = buffer();
    setArguments(kernel, data, 3);
    launch(kernel, {length}, local);
    print(data);
    check(clReleaseKernel(kernel));
    check(clReleaseProgram(program));
}

namespace {

/// Four distinct launches, the first three times, and one that the driver refuses. A word is the exit status.
void plain(const Words& words)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale", "-DUNUSED={1}");
    const cl_mem data = device.buffer();
    setArguments(kernel, data, 3);
    for (int repeat = 0; repeat < 3; ++repeat)
        device.launch(kernel, {length});
    device.launch(kernel, {128});
    device.launch(kernel, {128}, {}, {64});
    device.launch(kernel, {length}, {16});
    const std::size_t illegal = 7;
    std::printf("%d\n",
                clEnqueueNDRangeKernel(device.queue, kernel, 1, nullptr, &length, &illegal, 0, nullptr, nullptr));
    device.print(data);
    if (!words.empty())
        std::exit(std::stoi(words[0]));
}

void repeat(const Words& words)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    const cl_mem data = device.buffer();
    setArguments(kernel, data, 1);
    for (int count = std::stoi(words.at(0)); count > 0; --count)
        device.launch(kernel, {length});
    device.print(data);
}

/// Launches a kernel after setting something else, then after setting its batch size modifier. Needs the spy layer.
void scheduled(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    setArguments(kernel, device.buffer(), 1);
    const cl_int value = 5;
    for (const cl_kernel_exec_info name :
         {CL_KERNEL_EXEC_INFO_WARP_COUNT_LIMIT_ARM, CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM}) {
        check(clSetKernelExecInfo(kernel, name, sizeof(value), &value));
        device.launch(kernel, {length});
    }
    check(clFinish(device.queue));
}

void crash(const Words&)
{
    plain({});
    std::raise(SIGKILL);
}

void hang(const Words&)
{
    plain({});
    std::signal(SIGTERM, SIG_IGN);
    std::puts("waiting");
    std::fflush(stdout);
    ::pause();
}

/// Two children launch, then the parent; a third child is forked from the busy parent and only exits.
void children(const Words&)
{
    const auto inChild = [](auto work) {
        if (::fork() == 0) {
            work();
            std::exit(0);
        }
        ::wait(nullptr);
    };
    inChild([] { repeat({"2"}); });
    inChild([] { repeat({"3"}); });
    repeat({"4"});
    inChild([] {});
}

/// Starts this program again, once it has used OpenCL itself.
void restart(const Words&)
{
    repeat({"1"});
    ::execl("/proc/self/exe", "capture_scenes", "repeat", "2", nullptr);
}

} // namespace

} // namespace scenes

int main(int argc, char** argv)
{
    using namespace scenes;
    const std::map<std::string, void (*)(const Words&)> all{{"plain", plain},
                                                            {"repeat", repeat},
                                                            {"crash", crash},
                                                            {"hang", hang},
                                                            {"children", children},
                                                            {"restart", restart},
                                                            {"arguments", everyArgument},
                                                            {"images", images},
                                                            {"cached", cachedBinary},
                                                            {"kept", keptBinary},
                                                            {"unreplayable", unreplayable},
                                                            {"threads", threads},
                                                            {"programs", manyPrograms},
                                                            {"events", userEvents},
                                                            {"queries", queries},
                                                            {"callback", callback},
                                                            {"cancelled", cancelled},
                                                            {"extension", extensionQueue},
                                                            {"released", released},
                                                            {"rebuilt", rebuilt},
                                                            {"built", builtWith},
                                                            {"scheduled", scheduled},
                                                            {"tiny", tinyGroups},
                                                            {"sizes", manySizes},
                                                            {"bounds", loopBounds},
                                                            {"black", blackFirstFrame},
                                                            {"decorated", decorated},
                                                            {"idle", [](const Words&) { Device(); }}};
    if (argc < 2 || !all.contains(argv[1]))
        return 2;
    all.at(argv[1])({argv + 2, argv + argc});
}
