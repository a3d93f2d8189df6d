// bench_layer [PAIRS]: what the layer costs a launch, clpeak's latency test, and a capture's memory.

#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/stopwatch.h"
#include "engine/capture/childprocess.h"
#include "engine/capture/comparedtime.h"
#include "engine/capture/folder.h"
#include "engine/capture/layersettings.h"
#include "engine/measure/statistics.h"
#include "engine/table/tablefile.h"

#include <CL/cl_layer.h>

#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>
#include <sys/resource.h>

using namespace ndtune;

namespace {

constexpr std::size_t globalSize = 256;
constexpr std::size_t rowSize = 32;

void say(const std::string& line)
{
    std::puts(line.c_str());
    std::fflush(stdout);
}

/// A small kernel on the first device, made through any table of calls.
struct Launcher {
    explicit Launcher(const cl_icd_dispatch& calls)
    {
        cl_platform_id platform = nullptr;
        cl_device_id device = nullptr;
        if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS)
            throw Error("there is no OpenCL device");
        const char* source = "kernel void touch(global int* data) { data[get_global_id(0)] = 1; }";
        const auto context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        const auto program = calls.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
        const auto data = clCreateBuffer(context, 0, globalSize * sizeof(int), nullptr, nullptr);
        calls.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
        queue = clCreateCommandQueue(context, device, 0, nullptr);
        kernel = calls.clCreateKernel(program, "touch", nullptr);
        clSetKernelArg(kernel, 0, sizeof(data), &data);
    }

    void launch(const cl_icd_dispatch& calls) const
    {
        if (calls.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &globalSize, nullptr, 0, nullptr, nullptr) != 0)
            throw Error("a launch failed");
    }

    cl_command_queue queue = nullptr;
    cl_kernel kernel = nullptr;
};

cl_icd_dispatch loaderCalls()
{
    cl_icd_dispatch calls{};
    calls.clGetPlatformInfo = clGetPlatformInfo;
    calls.clGetDeviceInfo = clGetDeviceInfo;
    calls.clGetCommandQueueInfo = clGetCommandQueueInfo;
    calls.clCreateProgramWithSource = clCreateProgramWithSource;
    calls.clBuildProgram = clBuildProgram;
    calls.clGetProgramInfo = clGetProgramInfo;
    calls.clGetProgramBuildInfo = clGetProgramBuildInfo;
    calls.clRetainProgram = clRetainProgram;
    calls.clReleaseProgram = clReleaseProgram;
    calls.clCreateKernel = clCreateKernel;
    calls.clReleaseKernel = clReleaseKernel;
    calls.clSetKernelArg = clSetKernelArg;
    calls.clGetKernelInfo = clGetKernelInfo;
    calls.clGetKernelWorkGroupInfo = clGetKernelWorkGroupInfo;
    calls.clEnqueueNDRangeKernel = clEnqueueNDRangeKernel;
    return calls;
}

/// The child whose memory is measured. It prints its peak in KiB.
void launchMany(int count)
{
    const cl_icd_dispatch calls = loaderCalls();
    const Launcher launcher(calls);
    for (int done = 1; done <= count; ++done) {
        launcher.launch(calls);
        if (done % 100 == 0 || done == count)
            clFinish(launcher.queue);
    }
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    say(std::to_string(usage.ru_maxrss));
}

ProgramCommand heard(std::vector<std::string> words, std::string& output)
{
    output.clear();
    return {.words = std::move(words), .output = [&output](std::string_view text) { output += text; }};
}

/// Returns the key of the child's launch.
std::string measureMemory()
{
    std::string key;
    std::string output;
    const auto child = [&](int count) { return heard({"/proc/self/exe", "--launch", std::to_string(count)}, output); };
    runChild(child(1), {}, {});
    for (const int count : {2'002, 20'002, 200'002}) {
        runChild(child(count), {}, {});
        const double bare = std::stod(output) / 1024;
        const TemporaryFolder folder;
        const Capture capture = runCaptured(child(count), {folder.path()}).capture;
        key = capture.launches.at(0).key;
        say(formatText("capture of {} launches: {} problem, peak {:.1f} MiB; bare {:.1f} MiB",
                       capture.launches[0].count, capture.problemPaths().size(), std::stod(output) / 1024, bare));
    }
    return key;
}

/// The driver's launch is replaced by one that does nothing, since its own cost varies by more than the layer's.
void measureLaunch(const std::string& key, const std::string& table)
{
    constexpr int otherRows = 10'000;
    std::vector<Row> rows{{.key = key, .lws = {rowSize, 1, 1}}};
    for (int index = 0; index < otherRows; ++index)
        rows.push_back({.key = formatText("other{}_{}", index, key), .lws = {8, 1, 1}});
    putRows(table, rows);
    ::setenv("NDTUNE_TABLE", table.c_str(), 1);

    static std::size_t received = 0;
    cl_icd_dispatch bare = loaderCalls();
    bare.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, auto, const std::size_t* local, auto...) {
        received = local != nullptr ? *local : 0;
        return CL_SUCCESS;
    };
    void* library = ::dlopen(installedPath("lib/ndtune/libndtune-layer.so").c_str(), RTLD_NOW);
    const auto initialise = reinterpret_cast<pfn_clInitLayer>(library ? ::dlsym(library, "clInitLayer") : nullptr);
    const cl_icd_dispatch* layered = nullptr;
    cl_uint count = sizeof(bare) / sizeof(void*);
    if (initialise == nullptr || initialise(count, &bare, &count, &layered) != CL_SUCCESS)
        throw Error("the layer did not load");
    ::unsetenv("NDTUNE_TABLE");

    const Launcher launcher(*layered);
    const auto nanoseconds = [&](const cl_icd_dispatch& calls) {
        constexpr int launches = 20'000;
        const Stopwatch stopwatch;
        for (int done = 0; done < launches; ++done)
            launcher.launch(calls);
        return stopwatch.seconds() * 1e9 / launches;
    };
    std::vector<double> without, with;
    for (int round = 0; round < 51; ++round) {
        without.push_back(nanoseconds(bare));
        with.push_back(nanoseconds(*layered));
    }
    if (received != rowSize)
        throw Error("the row was not applied");
    say(formatText("a launch with a row applied, {} rows: {:.0f} ns; bare {:.0f} ns", rows.size(), median(with),
                   median(without)));
}

void measureClpeak(const std::string& table, int pairs)
{
    std::string output;
    const auto clpeak = [&] { return heard({"clpeak", "--kernel-latency"}, output); };
    const TemporaryFolder folder;
    const Capture capture = runCaptured(clpeak(), {folder.path()}).capture;
    const CapturedLaunch& launch = capture.launches.at(0);
    say(formatText("capture of clpeak: {} launches, {} problem", launch.count, capture.problemPaths().size()));
    // The row has clpeak's own size, so the device does the same work both ways.
    putRows(table, {{.key = launch.key, .lws = launch.lws}});
    const auto variables = layerEnvironment({.table = table}, "");

    std::array<std::vector<double>, 2> latency, wall;
    for (int run = 0; run < 2 * pairs; ++run) {
        const bool applied = run % 4 == 1 || run % 4 == 2;
        wall[applied].push_back(runChild(clpeak(), applied ? variables : std::vector<std::string>(), {}).wallSeconds);
        const std::string_view label = "launch latency :";
        if (output.find(label) == std::string::npos || applied != (output.find("1 row matched") != std::string::npos))
            throw Error("clpeak did not run as planned:\n" + output);
        latency[applied].push_back(std::stod(output.substr(output.find(label) + label.size())));
    }
    const auto report = [&](const char* name, const char* unit, const std::array<std::vector<double>, 2>& values) {
        const ComparedTime time = compareTimes(values[0], values[1], true);
        const auto added = [](double speedup) { return (1 / speedup - 1) * 100; };
        say(formatText("clpeak's {}, {} pairs: {:.3f} {} applied, {:.3f} bare: {:+.1f}% ({:+.1f} to {:+.1f})", name,
                       pairs, time.withMeanMs, unit, time.withoutMeanMs, added(time.speedup),
                       added(time.speedupInterval[1]), added(time.speedupInterval[0])));
    };
    report("latency", "us", latency);
    report("wall time", "s", wall);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        if (argc == 3 && std::string_view(argv[1]) == "--launch") {
            launchMany(std::stoi(argv[2]));
            return 0;
        }
        const TemporaryFolder folder;
        measureLaunch(measureMemory(), folder.path() + "/large.json");
        measureClpeak(folder.path() + "/clpeak.json", argc > 1 ? std::max(2, std::stoi(argv[1])) : 30);
    } catch (const std::exception& error) {
        say(error.what());
        return 1;
    }
}
