#include "tests/bench/rewrite/layercost.h"

#include "engine/base/error.h"
#include "engine/base/hash.h"
#include "engine/base/installation.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/base/stopwatch.h"
#include "engine/capture/folder.h"
#include "engine/capture/launchkey.h"
#include "engine/measure/statistics.h"
#include "engine/opencl/deviceinfo.h"
#include "engine/table/key.h"
#include "engine/table/tablefile.h"

#include <CL/cl_layer.h>

#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>

using namespace ndtune;

namespace {

constexpr std::size_t items = 1024;
constexpr const char* original = "kernel void add(global int* a, global int* b, global int* c, int n, int m) {}";
constexpr const char* coarsened =
    "kernel void add(global int* a, global int* b, global int* c, int n, int m, int x) {}";

Row rewrittenRow(const DeviceInfo& device)
{
    const std::string zero(sizeof(cl_int), '\0');
    const RewrittenKernel kernel{.kernel = "add",
                                 .source = coarsened,
                                 .original = {contentHash(original)},
                                 .mapping = {1, {4, 1, 1}},
                                 .terms = {{{3, zero}, {4, zero}}, {0, 1, 2}, {2}}};
    const ProgramTag tag(false, kernel.original.hash, "");
    return {.key = tableKey(launchConfigId("add", {.gws = {items, 1, 1}}, tag), device),
            .lws = {32, 1, 1},
            .rewrite = std::make_shared<const RewrittenKernel>(kernel)};
}

} // namespace

void measureLayerCost()
{
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS)
        throw Error("there is no OpenCL device");
    const TemporaryFolder folder;
    const std::string table = folder.path() + "/table.json";
    putRows(table, {rewrittenRow(queryDevice(device))});
    ::setenv("NDTUNE_TABLE", table.c_str(), 1);

    // The driver's own calls, but for a launch that does nothing: a real one varies by more than the layer costs.
    static std::size_t launched = 0;
    cl_icd_dispatch bare = **reinterpret_cast<cl_icd_dispatch**>(platform);
    bare.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, const std::size_t* global, auto...) {
        launched = *global;
        return CL_SUCCESS;
    };
    void* library = ::dlopen(installedPath("lib/ndtune/libndtune-layer.so").c_str(), RTLD_NOW);
    const auto initialise = reinterpret_cast<pfn_clInitLayer>(library ? ::dlsym(library, "clInitLayer") : nullptr);
    const cl_icd_dispatch* layered = nullptr;
    cl_uint count = sizeof(bare) / sizeof(void*);
    if (initialise == nullptr || initialise(count, &bare, &count, &layered) != CL_SUCCESS)
        throw Error("the layer did not load");

    const char* source = original;
    const auto context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const auto queue = clCreateCommandQueue(context, device, 0, nullptr);
    const auto program = layered->clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    layered->clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    const auto kernel = layered->clCreateKernel(program, "add", nullptr);
    std::array<cl_mem, 3> buffers{};
    for (cl_mem& buffer : buffers)
        buffer = layered->clCreateBuffer(context, 0, items, nullptr, nullptr);
    const auto nanoseconds = [&](const cl_icd_dispatch& calls, bool setsArguments) {
        constexpr int launches = 5000;
        const cl_int zero = 0;
        const Stopwatch stopwatch;
        for (int done = 0; done < launches; ++done) {
            for (cl_uint index = 0; setsArguments && index < 5; ++index)
                index < 3 ? calls.clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index])
                          : calls.clSetKernelArg(kernel, index, sizeof(zero), &zero);
            calls.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
        }
        return stopwatch.seconds() * 1e9 / launches;
    };
    for (const bool setsArguments : {true, false}) {
        std::vector<double> without, with;
        for (int round = 0; round < 31; ++round) {
            without.push_back(nanoseconds(bare, setsArguments));
            with.push_back(nanoseconds(*layered, setsArguments));
        }
        if (launched != items / 4)
            throw Error("the rewritten kernel was not launched");
        std::printf("a launch of a rewritten kernel, %s: %.0f ns; bare %.0f ns\n",
                    setsArguments ? "with its five arguments set anew" : "with the same arguments", median(with),
                    median(without));
    }
}
