// Programs for optimize, and for captures that must choose what to keep.

#include "tests/capture/programs/scenes.h"

#include <chrono>
#include <cstdio>
#include <fstream>

namespace scenes {

namespace {

/// Right only in groups of eight. With other groups it writes too few items, or the same ones twice.
constexpr const char* tileSource = R"(
kernel void tile(global const int* in, global int* out)
{
    const size_t item = get_group_id(0) * 8 + get_local_id(0);
    if (get_local_id(0) < 8)
        out[item] = in[item] * 3;
})";

cl_mem zeros(const Device& device, std::size_t count)
{
    std::vector<int> values(count);
    return clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, count * sizeof(int), values.data(), nullptr);
}

} // namespace

/// Each word is a global size, which is launched in groups of one work-item: far slower than any larger group.
void tinyGroups(const Words& words)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    for (const std::string& word : words) {
        const cl_mem data = device.buffer(0, std::stoul(word));
        setArguments(kernel, data, 3);
        for (int repeat = 0; repeat < 3; ++repeat)
            device.launch(kernel, {std::stoul(word)}, {1});
        device.print(data);
        check(clReleaseMemObject(data));
    }
}

/// As many global sizes as the word says, each with another scalar.
void manySizes(const Words& words)
{
    const Device device;
    const cl_kernel kernel = device.kernel(scaleSource, "scale");
    const std::size_t count = std::stoul(words.at(0));
    const cl_mem data = device.buffer(0, 4 * count);
    for (std::size_t size = 1; size <= count; ++size) {
        setArguments(kernel, data, static_cast<int>(size % 5));
        device.launch(kernel, {4 * size});
    }
    device.print(data);
}

/// One launch at a cheap loop bound, then at a costly one, then at the cheap one again.
void loopBounds(const Words&)
{
    const Device device;
    const cl_kernel kernel = device.kernel(R"(kernel void spin(global uint* data, uint rounds, uint step) {
        for (uint round = 0; round < rounds; ++round) data[get_global_id(0)] = data[get_global_id(0)] * step + round; })",
                                           "spin");
    const cl_mem data = device.buffer();
    for (const unsigned rounds : {1U, 1U, 100'000U, 100'000U, 1U}) {
        setArguments(kernel, data, rounds, 3U);
        device.launch(kernel, {length});
        check(clFinish(device.queue));
    }
    device.print(data);
}

/// A black frame and then real ones. The words are a file for the result, or "clock" to print the time too.
void blackFirstFrame(const Words& words)
{
    const Device device;
    const cl_kernel kernel = device.kernel(tileSource, "tile");
    std::vector<int> result(length);
    for (int frame = 0; frame < 3; ++frame) {
        const cl_mem out = zeros(device, length);
        setArguments(kernel, frame == 0 ? zeros(device, length) : device.buffer(frame), out);
        device.launch(kernel, {length}, {8});
        check(clEnqueueReadBuffer(device.queue, out, CL_TRUE, 0, length * sizeof(int), result.data(), 0, nullptr,
                                  nullptr));
    }
    if (words.empty())
        std::printf("last %d\n", result.back());
    else if (words[0] == "clock")
        std::printf("last %d at %s\n", result.back(),
                    std::to_string(std::chrono::steady_clock::now().time_since_epoch().count()).c_str());
    else
        std::ofstream(words[0]) << result.back() << '\n';
}

/// The words go before and after the source.
void decorated(const Words& words)
{
    const Device device;
    device.scaleOnce(device.build(words.at(0) + scaleSource + words.at(1)));
}

} // namespace scenes
