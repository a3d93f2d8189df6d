// bench_program_pictures WIDTH HEIGHT [FRAMES]: four plain image kernels on the first device. It prints a checksum.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace {

const char* source = R"(
#define ARGUMENTS global const float* in, global float* out, int width, int height
#define AT(x, y) in[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)]
kernel void brighten(ARGUMENTS)
{
    const int at = get_global_id(1) * width + get_global_id(0);
    out[at] = in[at] * 1.25f + 3;
}
kernel void blur_vertical(ARGUMENTS)
{
    const int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int row = -4; row <= 4; ++row)
        sum += AT(x, y + row);
    out[y * width + x] = sum * 0.125f;
}
kernel void edges(ARGUMENTS)
{
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = fabs(AT(x + 1, y) - AT(x - 1, y)) + fabs(AT(x, y + 1) - AT(x, y - 1));
}
kernel void transpose(ARGUMENTS)
{
    const int x = get_global_id(0), y = get_global_id(1);
    out[x * height + y] = in[y * width + x];
})";

void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        std::fprintf(stderr, "OpenCL error %d\n", status);
        std::exit(1);
    }
}

} // namespace

int main(int argc, char** argv)
{
    if (argc < 3)
        return 2;
    const int width = std::stoi(argv[1]);
    const int height = std::stoi(argv[2]);
    const int frames = argc > 3 ? std::stoi(argv[3]) : 20;
    const std::array global{static_cast<std::size_t>(width), static_cast<std::size_t>(height)};

    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    const cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    const cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));

    std::vector<float> pixels(global[0] * global[1]);
    for (std::size_t at = 0; at < pixels.size(); ++at)
        pixels[at] = static_cast<float>(at * at % 251);
    const std::size_t bytes = pixels.size() * sizeof(float);
    std::vector<cl_mem> pictures{clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, pixels.data(), nullptr)};
    std::vector<cl_kernel> kernels;
    for (const char* name : {"brighten", "blur_vertical", "edges", "transpose"}) {
        const cl_kernel kernel = kernels.emplace_back(clCreateKernel(program, name, nullptr));
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &pictures.back()));
        pictures.push_back(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, pixels.data(), nullptr));
        check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &pictures.back()));
        check(clSetKernelArg(kernel, 2, sizeof(int), &width));
        check(clSetKernelArg(kernel, 3, sizeof(int), &height));
    }
    for (int frame = 0; frame < frames; ++frame) {
        for (const cl_kernel kernel : kernels)
            check(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, global.data(), nullptr, 0, nullptr, nullptr));
    }
    std::vector<unsigned> bits(pixels.size());
    check(clEnqueueReadBuffer(queue, pictures.back(), CL_TRUE, 0, bytes, bits.data(), 0, nullptr, nullptr));
    std::printf("%08x\n", std::accumulate(bits.begin(), bits.end(), 0U,
                                          [](unsigned sum, unsigned each) { return sum * 31 + each; }));
}
