// A program object cannot be given a binary after it has been made. So a source whose binary is cached stays unbuilt,
// and a second object, made from the binary, provides its kernels and answers the queries about its build.

#include "engine/layer/buildreuse.h"

#include "engine/capture/buildcache.h"
#include "engine/capture/compilerfiles.h"
#include "engine/layer/handlemap.h"
#include "engine/layer/next.h"
#include "engine/layer/programidentity.h"

#include <memory>

namespace ndtune::layer {

namespace {

using LoadedBinary = std::shared_ptr<_cl_program>;

/// It is never destroyed: the program may call OpenCL to its last moment.
struct BuildReuse {
    cl_icd_dispatch driver;
    HandleMap<LoadedBinary> binaries; ///< for each program that was made from source; null where the driver built it
    HandleMap<cl_program> sources;    ///< for each of those binaries
};
BuildReuse* reuse = nullptr;

cl_program builtProgram(cl_program program)
{
    const LoadedBinary binary = reuse->binaries.find(program);
    return binary ? binary.get() : program;
}

/// Null where the driver refuses the binary.
LoadedBinary loadBinary(cl_program source, cl_device_id device, const std::string& binary, const char* options)
{
    const cl_icd_dispatch& driver = reuse->driver;
    const auto context = queryValue<cl_context>(driver.clGetProgramInfo, source, CL_PROGRAM_CONTEXT);
    const std::size_t length = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const cl_program made = driver.clCreateProgramWithBinary(context, 1, &device, &length, &bytes, nullptr, nullptr);
    if (made == nullptr)
        return nullptr;
    const LoadedBinary loaded(made, [](cl_program program) {
        reuse->sources.release(program);
        reuse->driver.clReleaseProgram(program);
    });
    reuse->sources.add(made, source);
    return driver.clBuildProgram(made, 0, nullptr, options, nullptr, nullptr) == CL_SUCCESS ? loaded : nullptr;
}

/// Nothing where the cache is of no use: the program has no source, or its binary may lack the arguments' names.
std::optional<cl_int> buildWithCache(cl_program program, cl_device_id device, const char* given)
{
    const std::string_view options = given != nullptr ? given : "";
    const std::string source = queryText(reuse->driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    if (source.empty() || options.find("-cl-kernel-arg-info") != std::string_view::npos)
        return std::nullopt;
    const CachedBuild cached(queryDevice(device, nextInfoCalls()), source, options);
    const auto binary = cached.find();
    if (const LoadedBinary loaded = binary ? loadBinary(program, device, *binary, given) : nullptr) {
        reuse->binaries.replace(program, loaded);
        return CL_SUCCESS;
    }
    const cl_int status = reuse->driver.clBuildProgram(program, 1, &device, given, nullptr, nullptr);
    if (status == CL_SUCCESS && !optionThatReadsFiles(options) && !sourceReadsFiles(source))
        cached.store(fetchBinary(program, device));
    return status;
}

cl_int buildOrLoad(cl_program program, cl_uint count, const cl_device_id* chosen, const char* options,
                   void(CL_CALLBACK* notify)(cl_program, void*), void* data)
{
    // Held here, so that it is not released under the map's lock.
    const LoadedBinary earlier = reuse->binaries.find(program);
    reuse->binaries.replace(program, nullptr);
    try {
        const auto devices = queryList<cl_device_id>(reuse->driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
        if (notify == nullptr && data == nullptr && devices.size() == 1 &&
            (chosen == nullptr ? count == 0 : count == 1 && *chosen == devices[0])) {
            if (const auto status = buildWithCache(program, devices[0], options))
                return *status;
        }
    } catch (const std::exception&) {
        // The program's own call goes on without the cache.
    }
    return reuse->driver.clBuildProgram(program, count, chosen, options, notify, data);
}

void followSources(cl_icd_dispatch& calls)
{
    calls.clCreateProgramWithSource = [](auto... arguments) {
        const cl_program program = reuse->driver.clCreateProgramWithSource(arguments...);
        if (program != nullptr)
            reuse->binaries.add(program, nullptr);
        return program;
    };
    calls.clRetainProgram = [](cl_program program) {
        reuse->binaries.retain(program);
        return reuse->driver.clRetainProgram(program);
    };
    calls.clReleaseProgram = [](cl_program program) {
        reuse->binaries.release(program);
        return reuse->driver.clReleaseProgram(program);
    };
}

} // namespace

void reuseBuilds(cl_icd_dispatch& calls)
{
    reuse = new BuildReuse{calls};
    followSources(calls);
    calls.clBuildProgram = buildOrLoad;
    calls.clCreateKernel = [](cl_program program, auto... rest) {
        return reuse->driver.clCreateKernel(builtProgram(program), rest...);
    };
    calls.clCreateKernelsInProgram = [](cl_program program, auto... rest) {
        return reuse->driver.clCreateKernelsInProgram(builtProgram(program), rest...);
    };
    calls.clGetProgramBuildInfo = [](cl_program program, auto... rest) {
        return reuse->driver.clGetProgramBuildInfo(builtProgram(program), rest...);
    };
    calls.clGetProgramInfo = [](cl_program program, cl_program_info name, auto... rest) {
        const bool isOfSource = name == CL_PROGRAM_SOURCE || name == CL_PROGRAM_REFERENCE_COUNT;
        return reuse->driver.clGetProgramInfo(isOfSource ? program : builtProgram(program), name, rest...);
    };
    // The layer retains the program of every kernel, so the source lives as long as its binary's kernels.
    calls.clGetKernelInfo = [](cl_kernel kernel, cl_kernel_info name, size_t room, void* value, size_t* size) {
        const cl_int status = reuse->driver.clGetKernelInfo(kernel, name, room, value, size);
        if (status == CL_SUCCESS && name == CL_KERNEL_PROGRAM && value != nullptr) {
            cl_program& program = *static_cast<cl_program*>(value);
            if (const cl_program source = reuse->sources.find(program))
                program = source;
        }
        return status;
    };
}

} // namespace ndtune::layer
