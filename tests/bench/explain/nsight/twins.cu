// Launches the kernels of twins.cl as CUDA. Each four arguments are a kernel, its local x and y, and its rows.

#define KERNEL extern "C" __global__
#define GLOBAL
#define LOCAL __shared__
#define barrier(flags) __syncthreads()
#define get_local_id(axis) ((axis) == 0 ? threadIdx.x : threadIdx.y)
#define get_global_id(axis) ((axis) == 0 ? blockIdx.x * blockDim.x + threadIdx.x : blockIdx.y * blockDim.y + threadIdx.y)
#include "twins.cl"

#include <map>
#include <string>

int main(int argc, char** argv)
{
    const std::map<std::string, void (*)(const float*, float*)> kernels{
        {"copy", copy},         {"transpose", transpose}, {"strided", strided}, {"tiled", tiled},
        {"hoarding", hoarding}, {"divergent", divergent}, {"crowded", crowded}, {"spilling", spilling}};
    float* in = nullptr;
    float* out = nullptr;
    cudaMalloc(&in, 3 * sizeof(float) * N * N);
    cudaMalloc(&out, sizeof(float) * N * N);
    cudaMemset(in, 0, 3 * sizeof(float) * N * N);
    for (int at = 1; at + 3 < argc; at += 4) {
        const dim3 group(std::stoi(argv[at + 1]), std::stoi(argv[at + 2]));
        kernels.at(argv[at])<<<dim3(N / group.x, std::stoi(argv[at + 3]) / group.y), group>>>(in, out);
    }
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
