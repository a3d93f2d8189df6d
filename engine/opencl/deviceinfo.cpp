#include "engine/opencl/deviceinfo.h"

#include "engine/base/text.h"

#include <CL/cl_ext.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace ndtune {

namespace {

// From cl_arm_scheduling_controls.
constexpr cl_device_info schedulingCapabilities = 0x41E4;
constexpr cl_bitfield batchSizeModifierBit = 1 << 2;
constexpr cl_kernel_exec_info batchSizeModifierInfo = 0x41E6;

constexpr const char* armNonUniformOption = "-cl-arm-non-uniform-work-group-size";

template <typename Call, typename Handle>
std::string queryText(Call call, Handle handle, cl_uint name)
{
    std::size_t size = 0;
    if (call(handle, name, 0, nullptr, &size) != CL_SUCCESS)
        return {};
    std::string text(size, '\0');
    if (call(handle, name, size, text.data(), nullptr) != CL_SUCCESS)
        return {};
    return std::string(trimmed(text.c_str()));
}

/// The argument only gives the type, and the answer where the driver has none.
template <typename Type>
Type queryNumber(const InfoCalls& calls, cl_device_id device, cl_device_info name, Type unknown)
{
    Type value = unknown;
    return calls.device(device, name, sizeof(Type), &value, nullptr) == CL_SUCCESS ? value : unknown;
}

std::string typeName(cl_device_type type)
{
    if ((type & CL_DEVICE_TYPE_CPU) != 0)
        return "CPU";
    return (type & CL_DEVICE_TYPE_GPU) != 0 ? "GPU" : "accelerator";
}

/// How a compute unit holds work-items, as far as the vendor's extension tells.
void queryUnit(const InfoCalls& calls, cl_device_id device, DeviceInfo& info)
{
    const auto number = [&](cl_device_info name) { return std::uint64_t{queryNumber(calls, device, name, cl_uint{})}; };
    if (info.hasExtension("cl_nv_device_attribute_query")) {
        info.computeCapability =
            10 * number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) + number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
        info.warpLanes = number(CL_DEVICE_WARP_SIZE_NV);
        info.registersPerUnit = number(CL_DEVICE_REGISTERS_PER_BLOCK_NV);
    } else if (info.hasExtension("cl_amd_device_attribute_query")) {
        info.warpLanes = number(CL_DEVICE_WAVEFRONT_WIDTH_AMD);
        // A SIMD holds 10 wavefronts of 64 (GCN), or 16 of 32 (RDNA).
        info.warpsPerUnit = number(CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD) * (info.warpLanes == 32 ? 16 : 10);
        info.localMemoryPerUnit = number(CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD);
    } else if (info.hasExtension("cl_intel_device_attribute_query")) {
        info.warpsPerUnit = number(CL_DEVICE_NUM_THREADS_PER_EU_INTEL);
    } else if (info.hasExtension("cl_arm_scheduling_controls")) {
        info.warpsPerUnit = number(CL_DEVICE_MAX_WARP_COUNT_ARM);
    }
}

} // namespace

DeviceInfo queryDevice(cl_device_id device, const InfoCalls& calls)
{
    const auto text = [&](cl_device_info name) { return queryText(calls.device, device, name); };
    const auto number = [&](cl_device_info name, auto unknown) { return queryNumber(calls, device, name, unknown); };
    const cl_platform_id platform = number(CL_DEVICE_PLATFORM, cl_platform_id{});

    DeviceInfo info;
    info.name = text(CL_DEVICE_NAME);
    info.vendor = text(CL_DEVICE_VENDOR);
    info.type = typeName(number(CL_DEVICE_TYPE, cl_device_type{}));
    info.platform = queryText(calls.platform, platform, CL_PLATFORM_NAME);
    info.platformVersion = queryText(calls.platform, platform, CL_PLATFORM_VERSION);
    info.version = text(CL_DEVICE_VERSION);
    info.driver = text(CL_DRIVER_VERSION);
    info.extensions = text(CL_DEVICE_EXTENSIONS);
    info.computeUnits = number(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint{});
    info.clockMhz = number(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint{});
    info.maxGroupSize = number(CL_DEVICE_MAX_WORK_GROUP_SIZE, std::size_t{});
    info.localMemoryBytes = number(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{});
    info.globalMemoryBytes = number(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong{});
    info.maxAllocationBytes = number(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong{});
    info.cacheBytes = number(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong{});
    info.cacheLineBytes = number(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint{});
    info.timerResolutionNs = number(CL_DEVICE_PROFILING_TIMER_RESOLUTION, std::size_t{});

    std::vector<std::size_t> itemSizes(std::max<cl_uint>(3, number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint{})));
    calls.device(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, itemSizes.size() * sizeof(std::size_t), itemSizes.data(),
                 nullptr);
    std::copy_n(itemSizes.begin(), 3, info.maxItemSizes.begin());

    const int version = openClVersion(info);
    const bool version2 = version >= 200 && version < 300;
    if (number(CL_DEVICE_IMAGE_SUPPORT, cl_bool{}) != CL_FALSE) {
        info.maxImageWidth = number(CL_DEVICE_IMAGE2D_MAX_WIDTH, std::size_t{});
        info.maxImageHeight = number(CL_DEVICE_IMAGE2D_MAX_HEIGHT, std::size_t{});
        if (version2 || info.hasExtension("cl_khr_image2d_from_buffer"))
            info.imagePitchAlignment = number(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint{});
    }
    info.nonUniformGroups = version2 || info.hasExtension("cl_arm_non_uniform_work_group_size") ||
                            (version >= 300 && number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool{}) != CL_FALSE);
    info.batchSizeModifier = info.hasExtension("cl_arm_scheduling_controls") &&
                             (number(schedulingCapabilities, cl_bitfield{}) & batchSizeModifierBit) != 0;
    info.floatLanes = number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint{});
    queryUnit(calls, device, info);
    return info;
}

KernelInfo queryKernel(cl_kernel kernel, cl_device_id device, const InfoCalls& calls)
{
    const auto query = [&](cl_kernel_work_group_info name, auto value) {
        calls.kernel(kernel, device, name, sizeof(value), &value, nullptr);
        return value;
    };
    const auto required = query(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::size_t, 3>{});
    return {.maxGroupSize = query(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}),
            .preferredMultiple = query(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{}),
            .requiredSize = {required[0], required[1], required[2]},
            .localMemoryBytes = query(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{}),
            .privateMemoryBytes = query(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{})};
}

int openClVersion(const DeviceInfo& device)
{
    int major = 0;
    int minor = 0;
    return std::sscanf(device.version.c_str(), "OpenCL %2d.%1d", &major, &minor) == 2 ? major * 100 + minor * 10 : 0;
}

std::string nonUniformOption(const DeviceInfo& device)
{
    if (!device.nonUniformGroups)
        return {};
    const int version = openClVersion(device);
    return version >= 300 ? "-cl-std=CL3.0" : version >= 200 ? "-cl-std=CL2.0" : armNonUniformOption;
}

bool allowsNonUniformGroups(const DeviceInfo& device, const std::string& buildOptions)
{
    const auto has = [&](const char* option) { return buildOptions.find(option) != std::string::npos; };
    return device.nonUniformGroups && !has("-cl-uniform-work-group-size") &&
           (has("-cl-std=CL2") || has("-cl-std=CL3") || has("-cl-std=CLC++") || has(armNonUniformOption));
}

cl_int setBatchSizeModifier(cl_kernel kernel, int modifier)
{
    const cl_int value = modifier;
    return clSetKernelExecInfo(kernel, batchSizeModifierInfo, sizeof(value), &value);
}

} // namespace ndtune
