// What the embedded tuner's look-up adds to clEnqueueNDRangeKernel, on the first device of the first platform.

#include <ndtune/tuner.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace {

constexpr int launchesInBatch = 200;
constexpr int rounds = 1500;
constexpr int kernelsInUse = 50;

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

} // namespace

int main()
{
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS)
        return std::puts("no OpenCL device"), 1;
    char name[256] = {};
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    const char* source = "kernel void touch(global int* v) { v[get_global_id(0)] = 1; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, "touch", nullptr);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 256, nullptr, nullptr);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);

    ndtune::Tuner tuner;
    std::vector<std::string> ids;
    for (int row = 0; row < 100'000; ++row) {
        ids.push_back("gemm_mm_reshaped_only_rhs_t_f32_" + std::to_string(row) + "_64_1_4_4");
        tuner.add({tuner.key(ids.back(), device), {64, 1, 1}});
    }

    const std::size_t size = 64;
    cl_int failures = 0;
    const auto batch = [&](bool tuned, bool held) {
        cl_event gate = held ? clCreateUserEvent(context, nullptr) : nullptr;
        if (held)
            clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);
        const auto start = std::chrono::steady_clock::now();
        for (int launch = 0; launch < launchesInBatch; ++launch)
            failures |= tuned ? tuner.enqueue(ids[launch % kernelsInUse], queue, kernel, size, {buffer})
                              : clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, &size, 0, nullptr, nullptr);
        const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
        if (held) {
            clSetUserEventStatus(gate, CL_COMPLETE);
            clReleaseEvent(gate);
        }
        clFinish(queue);
        return took.count() / launchesInBatch;
    };

    std::printf("%s; %d kernels in turn, from a table of %zu rows\n", name, kernelsInUse, ids.size());
    // A held queue wakes no thread and starts no work, so its enqueue is the cheapest that the driver has.
    for (const bool held : {false, true}) {
        std::vector<double> bare;
        std::vector<double> added;
        for (int round = 0; round < rounds; ++round) {
            const bool tunedFirst = round % 2 == 0;
            const double first = batch(tunedFirst, held);
            const double second = batch(!tunedFirst, held);
            bare.push_back(tunedFirst ? second : first);
            added.push_back(tunedFirst ? first - second : second - first);
        }
        std::printf("%s queue: bare enqueue %.0f ns, the tuner adds %.0f ns (%.1f%%)\n", held ? "held" : "running",
                    median(bare), median(added), 100 * median(added) / median(bare));
    }
    return failures == CL_SUCCESS ? 0 : 1;
}
