// Uses a table as ACL does, on any device. Usage: acl_standin TABLE [WORD]...
//   zeros     compute on zeros             ignore    do not load the table
//   tune      add rows for missing keys    fail      exit with status 7
//   reverse   launch in reverse order on every other run, counted in the file that $STANDIN_RUNS names
//   tell      make the output depend on the size of the row "heavy"
// It prints a checksum of each launch's output, and to standard error each local size.

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Size = std::array<std::size_t, 3>;

// Each group pays a toll that does not reach the output, so larger groups are much faster on any machine.
const char* source = R"(
#define AT (get_global_id(1) * get_global_size(0) + get_global_id(0))
float toll(int turns) {
    volatile float sum = 0;
    for (int turn = 0; get_local_id(0) + get_local_id(1) == 0 && turn < turns; ++turn)
        sum += 1;
    return sum < 0 ? 1 : 0;
}
kernel void mix_rows(global const float* in, global float* out, int turns) { out[AT] = 2 * in[AT] + toll(turns); }
kernel void activation(global const float* in, global float* out, int turns) { out[AT] = fabs(in[AT]) + toll(turns); }
kernel void by_group(global const float* in, global float* out, int turns) {
    out[AT] = in[AT] * get_local_size(0) * get_local_size(1) + toll(turns);
}
kernel void border(global const float* in, global float* out, int turns) { out[AT] = in[AT] + toll(turns); }
)";

struct Layer {
    const char* id; ///< null for a kernel that is never tuned
    const char* kernel;
    Size gws;
    cl_int turns;
};

constexpr Layer layers[] = {
    {"heavy_f32_32", "mix_rows", {32, 16, 1}, 2000},
    {nullptr, "border", {32, 16, 1}, 1},
    {"activation_f32_32", "activation", {32, 16, 1}, 1000},
    {"mix_rows_f32_32", "mix_rows", {32, 16, 1}, 1000},
    {"activation_f32_32", "activation", {8, 4, 1}, 1000},
    {"by_group_f32_16", "by_group", {16, 16, 1}, 1000},
    {"softmax_f32_1", "border", {1, 1, 1}, 1},
    {"activation_f32_32", "activation", {8, 4, 1}, 1000},
};

std::map<std::string, Size> loadTable(const char* path)
{
    std::map<std::string, Size> table;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::ranges::replace(line, ';', ' ');
        std::string key;
        if (Size lws{}; std::istringstream(line) >> key >> lws[0] >> lws[1] >> lws[2])
            table.emplace(key, lws);
    }
    return table;
}

/// ACL drops a size that exceeds the global size. It needs non-uniform groups, so this passes any other on.
bool isUsable(const Size& lws, const Size& gws)
{
    return lws[0] * lws[1] * lws[2] != 0 && std::ranges::equal(lws, gws, std::less_equal());
}

bool isOddRun()
{
    const char* path = std::getenv("STANDIN_RUNS");
    std::ofstream(path, std::ios::app) << '.';
    return std::filesystem::file_size(path) % 2 == 1;
}

double launch(cl_context context, cl_command_queue queue, cl_program program, const Layer& layer, const Size* lws,
              bool zeros)
{
    std::vector<float> data(layer.gws[0] * layer.gws[1]);
    const std::size_t bytes = data.size() * sizeof(float);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data.data(), nullptr);
    for (std::size_t at = 0; at < data.size() && !zeros; ++at)
        data[at] = static_cast<float>(at % 13) - 5.5F;
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data.data(), nullptr);
    cl_kernel kernel = clCreateKernel(program, layer.kernel, nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof layer.turns, &layer.turns);
    if (clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, layer.gws.data(), lws ? lws->data() : nullptr, 0, nullptr,
                               nullptr) != CL_SUCCESS)
        std::exit(3);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, data.data(), 0, nullptr, nullptr);
    clReleaseKernel(kernel);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    double sum = 0;
    for (const float value : data)
        sum += value;
    return sum;
}

} // namespace

int main(int argc, char** argv)
{
    const std::set<std::string> words(argv + std::min(argc, 2), argv + argc);
    if (argc < 2 || words.contains("fail"))
        return 7;
    auto table = words.contains("ignore") ? std::map<std::string, Size>() : loadTable(argv[1]);

    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    if (clBuildProgram(program, 1, &device, "", nullptr, nullptr) != CL_SUCCESS)
        return 3;

    std::vector<Layer> order(std::begin(layers), std::end(layers));
    if (words.contains("reverse") && isOddRun())
        std::ranges::reverse(order);
    for (const Layer& layer : order) {
        const std::string key = std::string(layer.id ? layer.id : "") + "_midgard_MP2";
        if (layer.id && words.contains("tune") && table.emplace(key, Size{1, 1, 1}).second)
            std::ofstream(argv[1], std::ios::app) << key << ";1;1;1\n";
        const Size lws = layer.id && table.contains(key) ? table[key] : Size{8, 1, 1};
        const bool usable = isUsable(lws, layer.gws);
        std::fprintf(stderr, "%s %zu;%zu;%zu%s\n", key.c_str(), lws[0], lws[1], lws[2], usable ? "" : " dropped");
        const double sum = launch(context, queue, program, layer, usable ? &lws : nullptr, words.contains("zeros"));
        std::printf("%s %.1f\n", layer.kernel,
                    sum + (words.contains("tell") && key.starts_with("heavy") && lws != Size{1, 1, 1}));
    }
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
