// rewrite_scenes SCENE: launches one kernel in the ways that a rewritten kernel must notice, and prints what a
// program can see of that. Each scene starts with the plain launch.

#include <CL/opencl.hpp>

#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <thread>

namespace {

constexpr std::size_t width = 37;
constexpr std::size_t height = 10;
constexpr std::size_t length = 1024;

constexpr const char* source = R"(
kernel void mix3(global int* in, global int* out, int w, int by)
{
    const int at = get_global_id(1) * w + get_global_id(0);
    for (int turn = 0; turn < 3; ++turn)
        out[at] += in[at] * by;
})";

struct Scene {
    static cl::Buffer buffer(int first)
    {
        std::vector<int> values(length);
        std::iota(values.begin(), values.end(), first);
        return {values.begin(), values.end(), false};
    }

    static void print(const cl::Buffer& buffer)
    {
        std::vector<unsigned> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(int));
        cl::copy(buffer, values.begin(), values.end());
        std::cout << std::accumulate(values.begin(), values.end(), 0U, [](unsigned hash, unsigned value) {
            return hash * 31 + value;
        }) << '\n';
    }

    static void enqueue(cl::Kernel& kernel, const cl::Buffer& in, const cl::Buffer& out, int by = 2,
                        const std::vector<cl::Event>* waits = nullptr, cl::Event* event = nullptr)
    {
        kernel.setArg(0, in);
        kernel.setArg(1, out);
        kernel.setArg(2, static_cast<int>(width + 3));
        kernel.setArg(3, by);
        cl::CommandQueue::getDefault().enqueueNDRangeKernel(kernel, {3, 2}, {width, height}, cl::NullRange, waits,
                                                            event);
    }

    void launch(const cl::Buffer& in, const cl::Buffer& out, int by = 2)
    {
        enqueue(kernel, in, out, by);
        print(out);
    }

    cl::Program program{std::string(source), true};
    cl::Kernel kernel{program, "mix3"};
};

void breakTerms(Scene& scene)
{
    cl::Buffer whole = Scene::buffer(5);
    const auto part = [&](std::size_t start) {
        const cl_buffer_region region{start, 2048};
        return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    };
    alignas(4096) static int host[length];
    std::iota(std::begin(host), std::end(host), 9);
    const auto onHost = [] { return cl::Buffer(CL_MEM_USE_HOST_PTR, sizeof(host), host); };
    scene.launch(Scene::buffer(1), Scene::buffer(2), 7);
    scene.launch(whole, whole);
    scene.launch(whole, part(0));
    scene.launch(onHost(), onHost());
    scene.launch(part(0), part(2048));
}

void useEvents(Scene& scene)
{
    const cl::Buffer in = Scene::buffer(1);
    const cl::Buffer out = Scene::buffer(2);
    cl::UserEvent gate(cl::Context::getDefault());
    const std::vector<cl::Event> waits{gate};
    cl::Event done;
    Scene::enqueue(scene.kernel, in, out, 2, &waits, &done);
    std::cout << (done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING) << '\n';
    // The launch keeps the arguments that it was enqueued with.
    scene.kernel.setArg(1, in);
    gate.setStatus(CL_COMPLETE);
    done.wait();
    std::cout << done.getInfo<CL_EVENT_COMMAND_TYPE>() << ' ' << scene.kernel.getInfo<CL_KERNEL_NUM_ARGS>() << '\n';
    Scene::print(out);
}

void makeErrors(Scene& scene)
{
    cl::Kernel unset(scene.program, "mix3");
    const std::size_t offset[] = {3, 2};
    const std::size_t global[] = {width, height};
    const cl_command_queue queue = cl::CommandQueue::getDefault()();
    const cl::Buffer in = Scene::buffer(1);
    const cl::Buffer out = Scene::buffer(2);
    scene.launch(in, out);
    std::cout << clEnqueueNDRangeKernel(queue, unset(), 2, offset, global, nullptr, 0, nullptr, nullptr) << '\n'
              << clEnqueueNDRangeKernel(queue, scene.kernel(), 0, offset, global, nullptr, 0, nullptr, nullptr) << '\n'
              << clSetKernelArg(scene.kernel(), 4, sizeof(int), &offset) << '\n';
    scene.launch(in, out);
}

void useThreads(Scene& scene)
{
    std::vector<cl::Buffer> outputs{Scene::buffer(1), Scene::buffer(2), Scene::buffer(3)};
    std::vector<std::jthread> threads;
    for (const cl::Buffer& out : outputs) {
        threads.emplace_back([&] {
            for (int turn = 0; turn < 20; ++turn) {
                cl::Kernel own(scene.program, "mix3");
                Scene::enqueue(own, Scene::buffer(turn), out);
            }
        });
    }
    threads.clear();
    for (const cl::Buffer& out : outputs)
        Scene::print(out);
}

} // namespace

int main(int argc, char** argv)
{
    const std::map<std::string, std::function<void(Scene&)>> scenes{
        {"plain", [](Scene&) {}}, {"steps", [](Scene& scene) { scene.launch(Scene::buffer(1), Scene::buffer(2), 3); }},
        {"terms", breakTerms},    {"events", useEvents},
        {"errors", makeErrors},   {"threads", useThreads}};
    if (argc < 2 || !scenes.contains(argv[1]))
        return 2;
    try {
        Scene scene;
        scene.launch(Scene::buffer(0), Scene::buffer(100));
        scenes.at(argv[1])(scene);
    } catch (const cl::Error& error) {
        std::cerr << error.what() << ": " << error.err() << '\n';
        return 1;
    }
}
