#include "tests/bench/blas/clblastpeer.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/data/scene.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <clblast_c.h>

#include <array>
#include <vector>

#include <dlfcn.h>

namespace {

std::vector<cl_event> launched;

} // namespace

// A routine hands back only its last kernel's event. Standing in for the loader's function shows all of them.
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local, cl_uint waits,
                                         const cl_event* waitList, cl_event* event)
{
    static const auto enqueue =
        reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
    cl_event own = nullptr;
    const cl_int status = enqueue(queue, kernel, dimensions, offset, global, local, waits, waitList, &own);
    if (status != CL_SUCCESS)
        return status;
    launched.push_back(own);
    if (event != nullptr)
        clRetainEvent(*event = own);
    return status;
}

namespace ndtune::bench {

namespace {

void check(int status, const char* what)
{
    if (status != 0)
        throw Error(formatText("{} failed with {}", what, status));
}

double finishedMs(cl_command_queue queue)
{
    check(clFinish(queue), "clFinish");
    if (launched.empty())
        throw Error("CLBlast's launches were not seen");
    double ms = 0;
    for (cl_event event : launched) {
        cl_ulong start = 0;
        cl_ulong end = 0;
        check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(start), &start, nullptr), "profiling");
        check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(end), &end, nullptr), "profiling");
        ms += static_cast<double>(end - start) / 1e6;
        clReleaseEvent(event);
    }
    launched.clear();
    return ms;
}

} // namespace

struct ClblastPeer::State {
    std::string deviceOptions;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
    std::array<cl_mem, 3> buffers{};

    void findDevice(const std::string& wanted)
    {
        std::array<cl_platform_id, 16> platforms{};
        clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
        for (std::size_t platform = 0; platform < platforms.size() && platforms.at(platform) != nullptr; ++platform) {
            std::array<cl_device_id, 16> devices{};
            clGetDeviceIDs(platforms.at(platform), CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
            for (std::size_t index = 0; index < devices.size() && devices.at(index) != nullptr; ++index) {
                std::array<char, 256> name{};
                clGetDeviceInfo(devices.at(index), CL_DEVICE_NAME, name.size() - 1, name.data(), nullptr);
                if (std::string(name.data()).find(wanted) != std::string::npos) {
                    device = devices.at(index);
                    deviceOptions = formatText("-platform {} -device {}", platform, index);
                    return;
                }
            }
        }
        throw Error("CLBlast finds no device " + wanted);
    }
};

ClblastPeer::ClblastPeer(const std::string& deviceName, std::size_t elements) : m_state(std::make_unique<State>())
{
    m_state->findDevice(deviceName);
    cl_int status = 0;
    m_state->context = clCreateContext(nullptr, 1, &m_state->device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    m_state->queue = clCreateCommandQueue(m_state->context, m_state->device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "clCreateCommandQueue");
    std::vector<float> values(elements);
    for (std::size_t index = 0; index < elements; ++index)
        values[index] = static_cast<float>(scramble(index) >> 40) * 0x1p-23F - 1;
    for (cl_mem& buffer : m_state->buffers) {
        buffer =
            clCreateBuffer(m_state->context, CL_MEM_COPY_HOST_PTR, elements * sizeof(float), values.data(), &status);
        check(status, "clCreateBuffer");
    }
}

ClblastPeer::~ClblastPeer()
{
    CLBlastClearCache();
    for (cl_mem buffer : m_state->buffers)
        clReleaseMemObject(buffer);
    clReleaseCommandQueue(m_state->queue);
    clReleaseContext(m_state->context);
}

std::string ClblastPeer::deviceOptions() const
{
    return m_state->deviceOptions;
}

void ClblastPeer::setDotGroups(std::size_t first, std::size_t second)
{
    std::array names{"WGS1", "WGS2"};
    const std::array values{first, second};
    check(CLBlastOverrideParameters(m_state->device, "Xdot", CLBlastPrecisionSingle, 2, names.data(), values.data()),
          "OverrideParameters");
}

double ClblastPeer::dot(std::size_t n)
{
    const auto [x, y, result] = m_state->buffers;
    check(CLBlastSdot(n, result, 0, x, 0, 1, y, 0, 1, &m_state->queue, nullptr), "Sdot");
    return finishedMs(m_state->queue);
}

double ClblastPeer::gemm(const Shape& shape)
{
    const auto [a, b, c] = m_state->buffers;
    const auto [m, n, k, batches] = shape;
    const auto layout = CLBlastLayoutRowMajor;
    const auto plain = CLBlastTransposeNo;
    check(batches == 1
              ? CLBlastSgemm(layout, plain, plain, m, n, k, 1, a, 0, k, b, 0, n, 0, c, 0, n, &m_state->queue, nullptr)
              : CLBlastSgemmStridedBatched(layout, plain, plain, m, n, k, 1, a, 0, k, m * k, b, 0, n, k * n, 0, c, 0, n,
                                           m * n, batches, &m_state->queue, nullptr),
          "Sgemm");
    return finishedMs(m_state->queue);
}

} // namespace ndtune::bench
