#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/measure/statistics.h"
#include "engine/opencl/context.h"
#include "engine/session/devicechoice.h"
#include "engine/session/session.h"
#include "engine/space/localsizes.h"
#include "tests/bench/search/bench.h"
#include "tests/support/scratch.h"

#include <cstdio>

namespace ndtune::bench {

namespace {

// `rounds` stretches a stencil from microseconds to milliseconds.
constexpr const char* source = R"(
kernel void smooth(global const float* src, global float* dst, int width, int height, int rounds)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    float value = src[y * width + x] + src[max(y - 1, 0) * width + x] + src[min(y + 1, height - 1) * width + x];
    for (int round = 0; round < rounds; ++round)
        value = fma(value, 0.999f, 0.25f);
    dst[y * width + x] = value;
})";

constexpr const char* problem = R"(
sizes = { width = 64, height = 64, rounds = 0 }
buffers.src = { type = "float", count = "width * height", fill = "random" }
buffers.dst = { type = "float", count = "width * height" }
[[stages]]
source = "smooth.cl"
kernel = "smooth"
global = ["width", "height"]
args = ["src", "dst", "width", "height", "rounds"]
)";

struct Shape {
    int width;
    int height;
    int rounds;
};

/// The same launches with nothing between this program and the driver.
class BareLoop {
public:
    BareLoop(std::size_t device, const Shape& shape)
        : m_context(device), m_gws(shape.width, shape.height), m_bytes(sizeof(float) * shape.width * shape.height),
          m_src(m_context.context, CL_MEM_READ_WRITE, m_bytes), m_dst(m_context.context, CL_MEM_READ_WRITE, m_bytes)
    {
        const cl::Program program(m_context.context, source);
        program.build("");
        m_kernel = cl::Kernel(program, "smooth");
        m_kernel.setArg(0, m_src);
        m_kernel.setArg(1, m_dst);
        m_kernel.setArg(2, shape.width);
        m_kernel.setArg(3, shape.height);
        m_kernel.setArg(4, shape.rounds);
        m_context.queue.enqueueFillBuffer(m_src, 1.0F, 0, m_bytes);
        launch(driverChoice, true);
    }

    double launch(const Size3& lws, bool restore)
    {
        if (restore)
            m_context.queue.enqueueFillBuffer(m_dst, 0.0F, 0, m_bytes);
        cl::Event event;
        m_context.queue.enqueueNDRangeKernel(m_kernel, cl::NullRange, m_gws,
                                             lws == driverChoice ? cl::NullRange : cl::NDRange(lws[0], lws[1]), nullptr,
                                             &event);
        m_context.queue.finish();
        return deviceMilliseconds(event);
    }

private:
    Context m_context;
    cl::NDRange m_gws;
    std::size_t m_bytes;
    cl::Buffer m_src;
    cl::Buffer m_dst;
    cl::Kernel m_kernel;
};

void compareLive(Session& session, std::size_t device, TargetRequest target, const Shape& shape, const Options& options)
{
    constexpr std::size_t batch = 50;
    constexpr unsigned timedBatches = 2;
    target.settings = {{"width", std::to_string(shape.width)},
                       {"height", std::to_string(shape.height)},
                       {"rounds", std::to_string(shape.rounds)}};
    BareLoop bare(device, shape);
    enum Column { Kernel, OurLaunch, BareLaunch, OurSearch, Checks, Launches, AclSearch, AclLaunches };
    std::array<std::vector<double>, 8> columns;
    for (std::uint64_t seed = 1; seed <= std::min<std::uint64_t>(options.seeds, 5); ++seed) {
        const Run run = session.tune(target, {.seed = seed}, nullptr).at(0);
        const Result& result = *run.result;
        if (result.verdict == Verdict::Failed)
            throw Error(result.failure);
        if (result.verdict == Verdict::Inconclusive)
            throw Error(result.advice);
        columns[Kernel].push_back(result.bestMs);
        columns[OurSearch].push_back(result.seconds * 1000 - run.overheads().buildMs - run.overheads().transferMs);
        columns[Checks].push_back(run.overheads().checkMs);
        columns[Launches].push_back(static_cast<double>(run.launches()));

        const auto candidates = listLocalSizes(run.info.rules, {.mode = Mode::Normal}).legal;
        const Stopwatch acl;
        bare.launch(driverChoice, false);
        for (const Configuration& candidate : candidates)
            bare.launch(candidate.lws, false);
        columns[AclSearch].push_back(acl.milliseconds());
        columns[AclLaunches].push_back(static_cast<double>(candidates.size() + 1));

        // The first batch is checked, and the clock starts after it.
        const auto measured = session.measure(run.info, std::vector(batch, result.best), 1 + timedBatches, 10);
        columns[OurLaunch].push_back((measured.back().atSeconds - measured.at(batch - 1).atSeconds) * 1000 /
                                     (timedBatches * batch));
        const Stopwatch loop;
        for (std::size_t launch = 0; launch < timedBatches * batch; ++launch)
            bare.launch(result.best.lws, true);
        columns[BareLaunch].push_back(loop.milliseconds() / (timedBatches * batch));
    }
    const auto at = [&columns](Column column) { return median(columns[column]); };
    std::printf("  %-14s %8.4f | %8.4f %8.4f %6.2f | %8.1f %7.1f %8.0f | %8.1f %8.0f\n",
                formatText("{}x{}", shape.width, shape.height).c_str(), at(Kernel), at(OurLaunch), at(BareLaunch),
                at(OurLaunch) / at(BareLaunch), at(OurSearch), at(Checks), at(Launches), at(AclSearch),
                at(AclLaunches));
}

} // namespace

void live(const Options& options)
{
    RunObserver nobody;
    Session session({}, nobody);
    const DeviceInfo device = session.device();
    const test::Scratch scratch;
    scratch.write("smooth.cl", source);
    const TargetRequest target{.target = scratch.write("smooth.toml", problem)};
    std::printf("\nLive on %s, in ms. Targets on a GPU: a launch within 1.5 times the bare loop's; a search within "
                "100 ms of ACL's, and faster from 1 ms a kernel\n  %-14s %8s | %8s %8s %6s | %8s %7s %8s | %8s %8s\n",
                device.name.c_str(), "size", "kernel", "launch", "bare", "ratio", "auto", "checks", "launches", "ACL",
                "launches");
    const std::vector<Shape> forGpu{{256, 256, 0},      {1920, 1080, 0},    {3840, 2160, 0},   {4096, 4096, 0},
                                    {3840, 2160, 4000}, {4096, 4096, 2000}, {1 << 22, 1, 8000}};
    for (const Shape& shape : device.type == "GPU" ? forGpu : std::vector<Shape>{{256, 256, 0}})
        compareLive(session, pickDevice(session.devices(), ""), target, shape, options);
}

} // namespace ndtune::bench
