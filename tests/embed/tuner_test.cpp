#include "engine/base/installation.h"
#include "engine/embed/clcalls.h"
#include "engine/table/sizerule.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

#include <mutex>
#include <set>
#include <thread>

#include <dlfcn.h>

using namespace ndtune;
using namespace ndtune::embed;
using namespace ndtune::test;

namespace {

using Local = Tuner::Local;
using Compare = Tuner::Output::Compare;

// `seen` is never named as an output, so it shows what was really launched.
constexpr const char* source = R"(
uint place() { return (get_global_id(2) * 16 + get_global_id(1)) * 64 + get_global_id(0); }
void observe(global uint* seen)
{
    if (get_global_id(0) != 0 || get_global_id(1) != 0)
        return;
    for (int axis = 0; axis < 3; ++axis)
        seen[axis] = get_local_size(axis);
    ++seen[3 + get_global_id(2)];
}
float dawdle(int steps)
{
    volatile float sum = 0;
    for (int step = 0; step < steps; ++step)
        sum += 1;
    return sum - steps;
}
kernel void count(global float* v, global uint* seen) { observe(seen); v[place()] += 1; }
kernel void slowWhenWide(global float* v, global uint* seen)
{
    observe(seen);
    v[place()] += 1 + dawdle(get_local_size(0) == 64 ? 20000 : 0);
}
kernel void wrongWhenFast(global float* v, global uint* seen)
{
    observe(seen);
    v[place()] += get_local_size(0) == 64 ? 1 + dawdle(20000) : 1.001f;
}
kernel void shared(global float* v, global uint* seen)
{
    local float cells[8 * 2];
    local float* own = cells + (get_local_id(1) * 8 + get_local_id(0)) % (8 * 2);
    *own = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    v[place()] += *own;
    if (get_local_size(0) > 8 || get_local_size(1) > 2)
        seen[0] = 1;
}
kernel void restless(global float* v, global uint* seen) { observe(seen); v[0] = seen[3]; }
kernel void paint(write_only image2d_t image, global uint* seen)
{
    observe(seen);
    write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), (float4)(1));
}
)";

/// What the next event times are to look like.
enum class Timer { True, Coarse, Backwards, OutOfMemory };
Timer timer = Timer::True;

class Embedded : public testing::Test {
protected:
    static constexpr std::size_t items = 64 * 16 * 2;

    void SetUp() override
    {
        timer = Timer::True;
        cl_platform_id platform = nullptr;
        ASSERT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
        ASSERT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
        context = keep(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext);
        const char* text = source;
        program = keep(clCreateProgramWithSource(context, 1, &text, nullptr, nullptr), clReleaseProgram);
        ASSERT_EQ(clBuildProgram(program, 1, &device, "", nullptr, nullptr), CL_SUCCESS);
        queue = makeQueue(0);
        values = makeBuffer();
        seen = makeBuffer();
        options.mode = Tuner::Mode::Rapid;
        options.log = [this](const std::string& line) {
            const std::lock_guard lock(m_logging);
            log += line + "\n";
        };
    }

    template <typename Handle>
    Handle keep(Handle handle, cl_int (*release)(Handle))
    {
        m_kept.emplace_back(handle, release);
        return handle;
    }

    cl_command_queue makeQueue(cl_command_queue_properties properties)
    {
        return keep(clCreateCommandQueue(context, device, properties, nullptr), clReleaseCommandQueue);
    }

    cl_mem makeBuffer(cl_mem_flags flags = 0)
    {
        std::vector<float> zeros(items);
        return keep(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, items * 4, zeros.data(), nullptr),
                    clReleaseMemObject);
    }

    cl_kernel makeKernel(const char* name, cl_mem output = nullptr, cl_mem witness = nullptr)
    {
        cl_kernel kernel = keep(clCreateKernel(program, name, nullptr), clReleaseKernel);
        clSetKernelArg(kernel, 0, sizeof(cl_mem), output ? &output : &values);
        clSetKernelArg(kernel, 1, sizeof(cl_mem), witness ? &witness : &seen);
        return kernel;
    }

    template <typename Item>
    std::vector<Item> read(cl_mem buffer) const
    {
        std::vector<Item> content(items);
        EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, items * 4, content.data(), 0, nullptr, nullptr),
                  CL_SUCCESS);
        return content;
    }

    Local launchedSize() const
    {
        const auto words = read<cl_uint>(seen);
        return {words[0], words[1], words[2]};
    }
    unsigned launches(std::size_t slice = 0) const { return read<cl_uint>(seen)[3 + slice]; }

    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_program program = nullptr;
    cl_command_queue queue = nullptr;
    cl_mem values = nullptr;
    cl_mem seen = nullptr;
    Tuner::Options options;
    std::string log;

private:
    std::vector<std::shared_ptr<void>> m_kept;
    std::mutex m_logging;
};

} // namespace

// The tuner is linked statically, so this stands between it and the loader.
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size)
{
    if (timer == Timer::OutOfMemory)
        throw std::bad_alloc();
    if (timer == Timer::True)
        return reinterpret_cast<decltype(&clGetEventProfilingInfo)>(::dlsym(RTLD_NEXT, "clGetEventProfilingInfo"))(
            event, name, room, value, size);
    *static_cast<cl_ulong*>(value) = timer == Timer::Backwards && name == CL_PROFILING_COMMAND_END ? 1000 : 2000;
    return CL_SUCCESS;
}

TEST_F(Embedded, ARuleServesOtherSizesWithoutASearch)
{
    Tuner tuner(options);
    const Scratch folder;
    const SizeRule rule{tuner.key("k_*", device), {8, 2, 1}, {64, 16, 1}, true};
    putRows(folder.path("t.json"), {{.key = tuner.key("k_64x16", device),
                                     .lws = {16, 2, 1},
                                     .gws = {64, 16, 1},
                                     .rule = std::make_shared<const SizeRule>(rule)}});
    ASSERT_TRUE(tuner.load(folder.path("t.json")));
    cl_kernel kernel = makeKernel("count");
    ASSERT_EQ(tuner.enqueue("k_32x8", queue, kernel, {32, 8}, {values}), CL_SUCCESS);
    EXPECT_EQ(launchedSize(), (Local{16, 2, 1}));
    EXPECT_EQ(tuner.suggest("k_45x8", device, kernel, {45, 8}), (Local{15, 2, 1}));
    EXPECT_EQ(tuner.exportRows().size(), 1U);
    ASSERT_EQ(tuner.enqueue("k_4x1", queue, kernel, {4, 1}, {values}), CL_SUCCESS);
    EXPECT_CONTAINS(log, "k_4x1");
}

TEST_F(Embedded, SearchesOnceAndTheWinnerReachesTheLaunch)
{
    options.mode = Tuner::Mode::Auto;
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("slowWhenWide");
    cl_event event = nullptr;
    ASSERT_EQ(tuner.enqueue("k", queue, kernel, {64, 16}, {values}, {64, 1, 1}, &event), CL_SUCCESS);
    EXPECT_EQ(infoOf<cl_command_queue>(clGetEventInfo, keep(event, clReleaseEvent), CL_EVENT_COMMAND_QUEUE), queue);
    EXPECT_CONTAINS(log, "global size {64,16,1}");
    const Local best = tuner.find("k", device).value().local;
    EXPECT_NE(best[0], 64) << log;
    EXPECT_EQ(launchedSize(), best);

    const unsigned before = launches();
    tuner.enqueue("k", queue, kernel, {64, 16}, {values}, {64, 1, 1});
    EXPECT_EQ(launches(), before + 1);
    EXPECT_EQ(read<float>(values)[64 * 16 - 1], 2);
}

TEST_F(Embedded, AWrongSizeCannotWinUnlessTheToleranceAllowsIt)
{
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("wrongWhenFast");
    tuner.enqueue("exact", queue, kernel, {64, 16}, {values}, {64, 1, 1});
    EXPECT_EQ(read<float>(values)[5], 1);
    // The hint that won is saved, and not the driver's choice.
    EXPECT_EQ(tuner.find("exact", device).value().local, (Local{64, 1, 1}));
    tuner.enqueue("tight", queue, kernel, {64, 16}, {{values, Compare::Floats, 1e-6}}, {64, 1, 1});
    EXPECT_EQ(launchedSize()[0], 64);
    tuner.enqueue("loose", queue, kernel, {64, 16}, {{values, Compare::Floats, 0.01}}, {64, 1, 1});
    EXPECT_NE(launchedSize()[0], 64) << log;
}

TEST_F(Embedded, AFailedSearchIsLoggedAndNotRepeated)
{
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("restless");
    EXPECT_EQ(tuner.enqueue("k", queue, kernel, {1}, {values}), CL_SUCCESS);
    EXPECT_CONTAINS(log, "disagrees with itself");
    const unsigned before = launches();
    tuner.enqueue("k", queue, kernel, {1}, {values});
    EXPECT_EQ(launches(), before + 1);
    EXPECT_TRUE(tuner.exportRows().empty());
    EXPECT_EQ(tuner.enqueue("unset", queue, keep(clCreateKernel(program, "count", nullptr), clReleaseKernel), {64}),
              CL_INVALID_KERNEL_ARGS);
}

TEST_F(Embedded, ACallbackHasOnlyItsFirstSliceTimed)
{
    for (const int properties : {0, CL_QUEUE_PROFILING_ENABLE}) {
        Tuner tuner(options);
        queue = makeQueue(properties);
        cl_mem pool[] = {makeBuffer(), makeBuffer()};
        seen = makeBuffer();
        cl_kernel kernel = makeKernel("count");
        std::size_t calls = 0;
        std::set<cl_command_queue> queues;
        const auto callback = [&](Tuner::Dispatch& dispatch) {
            cl_mem bound = pool[++calls % 2];
            clSetKernelArg(kernel, 0, sizeof bound, &bound);
            dispatch.writes(bound);
            queues.insert(dispatch.queue());
            return dispatch.enqueue(kernel, {64, 16, 1}) | dispatch.enqueue(kernel, {64, 16, 1}, {0, 0, 1});
        };
        ASSERT_EQ(tuner.enqueue("k", queue, callback), CL_SUCCESS);
        EXPECT_GT(launches(0), 5);
        EXPECT_EQ(launches(1), 1);
        EXPECT_EQ(read<float>(pool[calls % 2]), std::vector<float>(items, 1));
        EXPECT_EQ(read<float>(pool[1 - calls % 2]), std::vector<float>(items, 0));
        EXPECT_EQ(queues.size(), properties == 0 ? 2 : 1);
    }
}

TEST_F(Embedded, ImagesAndHiddenBuffersAreRestoredAndACallbacksExceptionPasses)
{
    std::vector<float> pixels(64 * 16 * 4, 0.5F);
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 64, 16};
    cl_mem image =
        keep(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr), clReleaseMemObject);
    cl_mem hidden = makeBuffer(CL_MEM_HOST_NO_ACCESS);
    cl_kernel kernel = makeKernel("paint", image);
    Tuner tuner(options);
    int calls = 0;
    const auto callback = [&](Tuner::Dispatch& dispatch) {
        if (++calls == 6)
            throw std::logic_error("mine");
        dispatch.writes(image);
        dispatch.writes(hidden);
        return dispatch.enqueue(kernel, {64, 16});
    };
    EXPECT_EQ(messageOf<std::logic_error>([&] { tuner.enqueue("k", queue, callback); }), "mine") << log;
    EXPECT_EQ(launches(), 4);
    const std::size_t origin[3] = {};
    const std::size_t region[3] = {64, 16, 1};
    clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels.data(), 0, nullptr, nullptr);
    EXPECT_EQ(pixels, std::vector<float>(pixels.size(), 0.5F));
}

TEST_F(Embedded, WithoutTuningARowOrTheHintIsLaunched)
{
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("count");
    tuner.add({tuner.key(Tuner::noTuneId, device), {8, 8, 1}});
    tuner.enqueue(Tuner::noTuneId, queue, kernel, {64, 16}, {values}, {2, 1, 1});
    EXPECT_EQ(launchedSize(), (Local{2, 1, 1}));
    tuner.setTuneNewKernels(false);
    tuner.enqueue("k", queue, kernel, {64, 16}, {values}, {4, 1, 1});
    EXPECT_EQ(launchedSize(), (Local{4, 1, 1}));

    const Local guess = tuner.suggest("k", device, kernel, {64, 16});
    EXPECT_TRUE(guess[0] > 1 && 64 % guess[0] == 0 && 16 % guess[1] == 0 && guess[2] == 1);
    tuner.add({tuner.key("k", device), {16, 2, 1}});
    EXPECT_EQ(tuner.suggest("k", device, kernel, {64, 16}), (Local{16, 2, 1}));
    EXPECT_EQ(launches(), 2);
    tuner.enqueue("k", queue, kernel, {64, 16});
    EXPECT_EQ(launchedSize(), (Local{16, 2, 1}));
}

TEST_F(Embedded, ARowThatCannotLaunchFallsBackToTheHint)
{
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("count");
    for (const Local& bad : {Local{7, 1, 1}, Local{128, 1, 1}, Local{2, 1, 2}}) {
        tuner.add({tuner.key("k", device), bad});
        EXPECT_EQ(tuner.enqueue("k", queue, kernel, {64, 16}, {}, {4, 2, 1}), CL_SUCCESS);
        EXPECT_EQ(launchedSize(), (Local{4, 2, 1}));
    }
    EXPECT_CONTAINS(log, "cannot be launched with its row's {7,1,1}");
    std::vector<Local> asked;
    const auto callback = [&](Tuner::Dispatch& dispatch) {
        asked.push_back(dispatch.local());
        return dispatch.enqueue(kernel, {64, 16});
    };
    EXPECT_EQ(tuner.enqueue("k", queue, callback, {8, 1, 1}), CL_SUCCESS);
    EXPECT_EQ(asked, (std::vector<Local>{{2, 1, 2}, {8, 1, 1}}));
    EXPECT_EQ(launches(), 4);
}

TEST_F(Embedded, LoadAddsAndImportReplaces)
{
    const Scratch folder;
    Tuner tuner(options);
    tuner.add({"a", {1, 1, 1}});
    EXPECT_FALSE(tuner.load(folder.path("t.csv")));
    EXPECT_TRUE(tuner.load(folder.write("t.csv", "a;2;2;2\nb;3;3;3\nb;4;4;4\n")));
    EXPECT_THROW(tuner.load(folder.write("bad.csv", "c;1;1;1\nd;x;1;1\n")), std::runtime_error);
    EXPECT_THROW(tuner.add({"c", {1, 0, 1}}), std::runtime_error);
    EXPECT_EQ(tuner.exportRows().size(), 2);
    putRows(folder.path("t.csv"), {{"theirs"}});
    tuner.save(folder.path("t.csv"));
    EXPECT_EQ(folder.read("t.csv"), "a;1;1;1\nb;3;3;3\nb;4;4;4\ntheirs;0;0;0\n");

    tuner.importRows({{"z", {5, 1, 1}, -1}});
    tuner.save(folder.path("t.csv"));
    EXPECT_EQ(folder.read("t.csv"), "lws wbsm\nz;5;1;1;-1\n");

    tuner.enqueue("k", queue, makeKernel("count"), {64, 16});
    tuner.save(folder.path("t.json"));
    EXPECT_FALSE(readTable(folder.path("t.json")).rowsInEffect().back().verified);
    tuner.add({tuner.key("k", device), {32, 16, 1}});
    EXPECT_EQ(tuner.find("k", device).value().local, (Local{32, 16, 1}));
}

TEST_F(Embedded, ThreadsShareOneSearchForEachKey)
{
    const Scratch folder;
    Tuner tuner(options);
    std::vector<cl_mem> outputs;
    {
        std::vector<std::jthread> threads;
        for (int thread = 0; thread < 4; ++thread) {
            cl_mem output = outputs.emplace_back(makeBuffer());
            threads.emplace_back([&, output, own = makeQueue(0), kernel = makeKernel("count", output, makeBuffer())] {
                for (int round = 0; round < 10; ++round) {
                    EXPECT_EQ(tuner.enqueue(round % 2 ? "odd" : "even", own, kernel, {64, 16}, {output}), CL_SUCCESS);
                    tuner.add({"other", {1, 1, 1}});
                }
                clFinish(own);
                tuner.save(folder.path("t.json"));
            });
        }
    }
    for (cl_mem output : outputs)
        EXPECT_EQ(read<float>(output)[77], 10);
    std::size_t searches = 0;
    for (auto at = log.find("global size {"); at != std::string::npos; at = log.find("global size {", at + 1))
        ++searches;
    EXPECT_EQ(searches, 2) << log;
    EXPECT_EQ(readTable(folder.path("t.json")).size(), 3);
}

TEST_F(Embedded, AShortHintAndANullOutputAreUnderstood)
{
    const Scratch folder;
    options.maxLaunches = 1;
    Tuner tuner(options);
    ASSERT_EQ(tuner.enqueue("k", queue, makeKernel("count"), {64, 16}, {values, cl_mem{}}, {8, 2}), CL_SUCCESS);
    EXPECT_EQ(tuner.find("k", device).value().local, (Local{8, 2, 1})) << log;
    tuner.save(folder.path("t.csv"));
    EXPECT_EQ(folder.read("t.csv"), tuner.key("k", device) + ";8;2;1\n");
}

TEST_F(Embedded, LocalMemoryKeepsTheSearchWithinTheHintUnlessTheCallbackAdapts)
{
    options.mode = Tuner::Mode::Full;
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("shared");
    ASSERT_EQ(tuner.enqueue("fixed", queue, kernel, {16, 4}, {values}, {8, 2, 1}), CL_SUCCESS);
    EXPECT_TRUE(tuner.find("fixed", device)) << log;
    EXPECT_EQ(read<cl_uint>(seen)[0], 0);
    EXPECT_CONTAINS(log, "no size beyond its hint {8,2,1}");

    std::set<Local> asked;
    const auto callback = [&](Tuner::Dispatch& dispatch) {
        asked.insert(dispatch.local());
        dispatch.writes(values);
        return dispatch.enqueue(kernel, {16, 4});
    };
    ASSERT_EQ(tuner.enqueue("adapting", queue, callback, {8, 2, 1}), CL_SUCCESS);
    EXPECT_TRUE(asked.contains({16, 4, 1}));
}

TEST_F(Embedded, ALaunchWithinOneTickHasATimeAndABackwardOneHasNone)
{
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("count");
    timer = Timer::Coarse;
    EXPECT_EQ(tuner.enqueue("coarse", queue, kernel, {64, 16}, {values}, {4, 1, 1}), CL_SUCCESS);
    EXPECT_EQ(tuner.find("coarse", device).value().local, (Local{4, 1, 1}));
    timer = Timer::Backwards;
    EXPECT_EQ(tuner.enqueue("backwards", queue, kernel, {64, 16}, {values}), CL_SUCCESS);
    EXPECT_FALSE(tuner.find("backwards", device));
    EXPECT_CONTAINS(log, "impossible");
}

TEST_F(Embedded, OutputsAreRestoredWhenMemoryRunsOutInATrial)
{
    Tuner tuner(options);
    timer = Timer::OutOfMemory;
    EXPECT_EQ(tuner.enqueue("k", queue, makeKernel("count"), {64, 16}, {values}), CL_SUCCESS);
    EXPECT_EQ(read<float>(values)[5], 1);
    EXPECT_CONTAINS(log, "too little memory");
}

TEST_F(Embedded, ARowOfAnotherDriverIsUsedAndFlaggedOnce)
{
    const Scratch folder;
    Tuner tuner(options);
    putRows(folder.path("t.json"), {{.key = tuner.key("k", device), .lws = {16, 2, 1}, .driver = "0.1"}});
    tuner.load(folder.path("t.json"));
    cl_kernel kernel = makeKernel("count");
    for (int round = 0; round < 3; ++round)
        tuner.enqueue("k", queue, kernel, {64, 16});
    EXPECT_EQ(launchedSize(), (Local{16, 2, 1}));
    EXPECT_CONTAINS(log, "is stale: it was measured with driver 0.1");
    EXPECT_EQ(log.find("stale"), log.rfind("stale"));
}

// The loader picks its drivers once, so the test runs itself again, on the mock Mali.
TEST_F(Embedded, TheBatchSizeModifierIsSearchedAndSet)
{
    if (std::getenv("MOCK_LOG") == nullptr) {
        const Scratch folder;
        const auto run = runProgram(
            {installedPath("tests/bin/test_embed"), "--gtest_filter=*BatchSizeModifier*"},
            {"OCL_ICD_VENDORS=" + installedPath("tests/lib/libmockicd.so"), "MOCK_LOG=" + folder.path("log")});
        EXPECT_EQ(run.status, 0) << run.out << run.err;
        EXPECT_TRUE(folder.read("log").ends_with("launch count 128/64 wbsm 1\nlaunch count 128/0 wbsm 0\n"));
        return;
    }
    options.mode = Tuner::Mode::Normal;
    Tuner tuner(options);
    cl_kernel kernel = makeKernel("count");
    tuner.enqueue("k", queue, kernel, {128});
    EXPECT_EQ(tuner.exportRows().at(0).key, "k_g78_MP14");
    tuner.setTuneNewKernels(false);
    tuner.enqueue("another", queue, kernel, {128});
}
