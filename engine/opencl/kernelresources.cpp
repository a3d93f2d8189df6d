#include "engine/opencl/kernelresources.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <CL/cl_ext.h>

#include <random>

namespace ndtune {

namespace {

/// The number that stands before the first such words, or 0.
std::uint64_t numberBefore(std::string_view text, std::string_view words)
{
    const std::size_t end = text.find(words);
    if (end == std::string_view::npos)
        return 0;
    text = text.substr(0, end);
    return static_cast<std::uint64_t>(parseInteger(text.substr(text.find_last_not_of("0123456789") + 1)).value_or(0));
}

std::string verboseLog(const Context& context, const Build& build)
{
    // A build that the driver has cached has no log, so the source is made new.
    std::random_device random;
    const std::string source =
        formatText("{}\nkernel void ndtune_{}_{}(int unused) {{}}\n", *build.program.content.bytes, random(), random());
    try {
        cl::Program program(context.context, source);
        program.build({context.device}, (build.options + " -cl-nv-verbose").c_str());
        return program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.device);
    } catch (const cl::Error&) {
        return {};
    }
}

} // namespace

void readNvidiaLog(std::string_view log, const std::string& kernel, KernelInfo& info)
{
    const std::size_t start = log.find(formatText("entry function '{}'", kernel));
    if (start == std::string_view::npos)
        return;
    log = log.substr(start, log.find("entry function", start + 1) - start);
    info.registers = numberBefore(log, " registers");
    info.spilledBytes = numberBefore(log, " bytes spill stores");
    info.privateMemoryBytes = numberBefore(log, " bytes stack frame");
}

void addKernelResources(const Context& context, const Build& build, const cl::Kernel& kernel, KernelInfo& info)
{
    if (context.info.hasExtension("cl_nv_compiler_options") && build.program.kind == ProgramSpec::Kind::Source)
        readNvidiaLog(verboseLog(context, build), kernel.getInfo<CL_KERNEL_FUNCTION_NAME>().c_str(), info);
    cl_ulong spilled = 0;
    if (context.info.hasExtension("cl_intel_required_subgroup_size") &&
        clGetKernelWorkGroupInfo(kernel(), context.device(), CL_KERNEL_SPILL_MEM_SIZE_INTEL, sizeof(spilled), &spilled,
                                 nullptr) == CL_SUCCESS)
        info.spilledBytes = spilled;
    cl_uint warps = 0;
    if (context.info.hasExtension("cl_arm_scheduling_controls") &&
        clGetKernelInfo(kernel(), CL_KERNEL_MAX_WARP_COUNT_ARM, sizeof(warps), &warps, nullptr) == CL_SUCCESS)
        info.warpsPerUnit = warps;
}

} // namespace ndtune
