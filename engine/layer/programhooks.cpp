// Follows programs and kernels, to know what each launch runs.

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/capture/compilerfiles.h"
#include "engine/capture/sourcescan.h"
#include "engine/layer/hooks.h"
#include "engine/layer/programidentity.h"

#include <algorithm>
#include <filesystem>
#include <span>

namespace ndtune::layer {

namespace {

using Form = ProgramCode::Form;

Bytes kept(const Layer& layer, std::string_view content)
{
    return layer.settings().copies() ? std::make_shared<const std::string>(content) : nullptr;
}

ProgramCode sourceCode(const Layer& layer, const std::string& source)
{
    const std::string effective = withoutInertText(source);
    ProgramCode code{Form::Source, contentHash(effective), effective != source ? contentHash(source) : ""};
    if (!layer.settings().copies())
        return code;
    code.programScopeVariable = programScopeVariable(source).value_or("");
    // The layer cannot see which files the compiler reads, so a capture keeps such a program as its binary. Samples are
    // tuned on this machine, where the files can be found again.
    if (!sourceReadsFiles(source)) {
        code.content = kept(layer, source);
    } else if (std::error_code error; !layer.settings().samples.empty()) {
        code.includingSource = kept(layer, source);
        code.workingFolder = std::filesystem::current_path(error);
    }
    return code;
}

/// For a program that an extension made, or that the program released and then got back from a kernel.
ProgramCode codeFromDriver(const Layer& layer, cl_program program)
{
    const auto devices = queryList<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    const std::string source = queryText(next.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    ProgramCode code = source.empty() ? ProgramCode{Form::Binary, contentHash(fetchBinary(program, devices.at(0)))}
                                      : sourceCode(layer, source);
    code.options = queryText(next.clGetProgramBuildInfo, program, devices.at(0), CL_PROGRAM_BUILD_OPTIONS);
    return code;
}

template <typename Describe>
cl_program created(cl_program program, Describe describe)
{
    if (program != nullptr)
        withLayer([&](Layer& layer) { layer.programs.add(program, std::make_shared<Build>(describe(layer))); });
    return program;
}

/// Kernels keep the build that they were made from.
template <typename Change>
void changeCode(cl_program program, Change change)
{
    withLayer([&](Layer& layer) {
        if (const auto build = layer.programs.find(program)) {
            ProgramCode code = build->code;
            change(code);
            layer.programs.replace(program, std::make_shared<Build>(std::move(code)));
        }
    });
}

/// Follows clBuildProgram or clCompileProgram.
template <auto Call, typename... Rest>
cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options, Rest... rest)
{
    std::shared_ptr<Build> earlier;
    withLayer([&](Layer& layer) { earlier = layer.programs.find(program); });
    // Before the call, whose callback may already make kernels.
    changeCode(program, [&](ProgramCode& code) {
        code.options = options != nullptr ? options : "";
        for (const cl_device_id device :
             devices != nullptr ? std::vector(devices, devices + count)
                                : queryList<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES))
            code.deviceOptions[device] = code.options;
    });
    const cl_int status = (next.*Call)(program, count, devices, options, rest...);
    // A refused call, as for a program that has kernels, leaves the earlier build. A failed one may have built for some
    // devices.
    if (earlier && status != CL_SUCCESS && status != CL_BUILD_PROGRAM_FAILURE && status != CL_COMPILE_PROGRAM_FAILURE)
        withLayer([&](Layer& layer) { layer.programs.replace(program, earlier); });
    return status;
}

void addKernel(Layer& layer, cl_kernel handle)
{
    if (handle == nullptr)
        return;
    const auto program = queryValue<cl_program>(next.clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
    auto kernel = std::make_shared<Kernel>();
    kernel->build = layer.programs.find(program);
    if (!kernel->build)
        kernel->build = std::make_shared<Build>(codeFromDriver(layer, program));
    kernel->name = queryText(next.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
    if (next.clRetainProgram(program) == CL_SUCCESS)
        kernel->program.reset(program, next.clReleaseProgram);
    if (layer.followsArguments())
        kernel->arguments.resize(queryValue<cl_uint>(next.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
    {
        const std::lock_guard lock(kernel->build->mutex);
        kernel->plans = &kernel->build->kernels[kernel->name];
    }
    layer.kernels.add(handle, std::move(kernel));
}

void hookCreation(cl_icd_dispatch& table)
{
    table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** parts, const size_t* lengths,
                                         cl_int* status) {
        return created(next.clCreateProgramWithSource(context, count, parts, lengths, status), [&](Layer& layer) {
            std::string source;
            for (cl_uint index = 0; index < count; ++index) {
                const bool counted = lengths != nullptr && lengths[index] != 0;
                source += counted ? std::string_view(parts[index], lengths[index]) : std::string_view(parts[index]);
            }
            // Some programs count the terminator in.
            source.resize(source.find_last_not_of('\0') + 1);
            return sourceCode(layer, source);
        });
    };
    table.clCreateProgramWithBinary = [](cl_context context, cl_uint count, const cl_device_id* devices,
                                         const size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                                         cl_int* status) {
        bool refused = false;
        withLayer([&](Layer& layer) {
            const auto& wanted = layer.settings().sourcePrograms;
            if (wanted.empty() || count == 0 || lengths == nullptr || binaries == nullptr || binaries[0] == nullptr)
                return;
            refused = refusesBinary(contentHash({reinterpret_cast<const char*>(binaries[0]), lengths[0]}), wanted);
        });
        if (refused) {
            std::fill_n(statuses, statuses != nullptr ? count : 0, CL_INVALID_BINARY);
            std::fill_n(status, status != nullptr ? 1 : 0, CL_INVALID_BINARY);
            return cl_program{};
        }
        const auto program =
            next.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, status);
        return created(program, [&](Layer& layer) {
            ProgramCode code{Form::Binary};
            for (cl_uint index = 0; index < count; ++index) {
                const std::string_view binary(reinterpret_cast<const char*>(binaries[index]), lengths[index]);
                code.hash = contentHash(binary);
                code.binaries[devices[index]] = {code.hash, kept(layer, binary)};
            }
            return code;
        });
    };
    table.clCreateProgramWithIL = [](cl_context context, const void* il, size_t length, cl_int* status) {
        return created(next.clCreateProgramWithIL(context, il, length, status), [&](Layer& layer) {
            const std::string_view content(static_cast<const char*>(il), length);
            return ProgramCode{.form = Form::Il, .hash = contentHash(content), .content = kept(layer, content)};
        });
    };
    table.clCreateProgramWithBuiltInKernels = [](cl_context context, cl_uint count, const cl_device_id* devices,
                                                 const char* names, cl_int* status) {
        return created(next.clCreateProgramWithBuiltInKernels(context, count, devices, names, status),
                       [&](Layer&) { return ProgramCode{Form::BuiltIn, contentHash(names)}; });
    };
    table.clLinkProgram = [](cl_context context, cl_uint deviceCount, const cl_device_id* devices, const char* options,
                             cl_uint count, const cl_program* inputs, auto notify, void* data, cl_int* status) {
        const auto program =
            next.clLinkProgram(context, deviceCount, devices, options, count, inputs, notify, data, status);
        return created(program, [&](Layer& layer) {
            std::string parts = options != nullptr ? options : "";
            for (const cl_program input : std::span(inputs, count)) {
                // A constant that its own part never names may serve another part.
                if (const auto build = layer.programs.find(input))
                    parts += (build->code.verbatimHash.empty() ? build->code.hash : build->code.verbatimHash) +
                             build->code.options;
            }
            return ProgramCode{Form::Linked, contentHash(parts)};
        });
    };
}

} // namespace

void hookPrograms(cl_icd_dispatch& table)
{
    using Table = cl_icd_dispatch;
    hookCreation(table);
    countHolds<&Table::clRetainProgram, &Table::clReleaseProgram, &Layer::programs>(table);
    table.clBuildProgram = build<&Table::clBuildProgram>;
    table.clCompileProgram = build<&Table::clCompileProgram>;
    table.clSetProgramSpecializationConstant = [](cl_program program, cl_uint id, size_t size, const void* value) {
        const cl_int status = next.clSetProgramSpecializationConstant(program, id, size, value);
        if (status == CL_SUCCESS) {
            changeCode(program, [&](ProgramCode& code) {
                code.hash =
                    contentHash(formatText("{}{}=", code.hash, id).append(static_cast<const char*>(value), size));
                code.content = nullptr;
            });
        }
        return status;
    };
    table.clGetProgramInfo = [](cl_program program, cl_program_info name, size_t room, void* value, size_t* size) {
        const cl_int status = next.clGetProgramInfo(program, name, room, value, size);
        if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value != nullptr) {
            withLayer([&](Layer& layer) {
                if (const auto build = layer.programs.find(program))
                    rememberBinaries(*build, program, static_cast<unsigned char**>(value), room / sizeof(void*));
            });
        }
        return status;
    };

    follow<&Table::clCreateKernel, addKernel>(table);
    countHolds<&Table::clRetainKernel, &Table::clReleaseKernel, &Layer::kernels>(table);
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* countOut) {
        cl_uint own = 0;
        cl_uint* count = countOut != nullptr ? countOut : &own;
        const cl_int status = next.clCreateKernelsInProgram(program, room, kernels, count);
        for (cl_uint index = 0; status == CL_SUCCESS && kernels != nullptr && index < std::min(room, *count); ++index)
            withLayer([&](Layer& layer) { addKernel(layer, kernels[index]); });
        return status;
    };
    table.clCloneKernel = [](cl_kernel source, cl_int* status) {
        const cl_kernel clone = next.clCloneKernel(source, status);
        withLayer([&](Layer& layer) {
            if (const auto kernel = layer.kernels.find(source); kernel && clone != nullptr)
                layer.kernels.add(clone, std::make_shared<Kernel>(*kernel));
        });
        return clone;
    };
    table.clSetKernelExecInfo = [](cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
        const cl_int status = next.clSetKernelExecInfo(handle, name, size, value);
        withLayer([&](Layer& layer) {
            const auto kernel = status == CL_SUCCESS ? layer.kernels.find(handle) : nullptr;
            if (kernel && (name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL))
                kernel->reachesSharedMemory = true;
            else if (kernel && name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
                kernel->reachesSharedMemory |= *static_cast<const cl_bool*>(value) != CL_FALSE;
            else if (kernel && (name == CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_ARM ||
                                name == CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM))
                kernel->hasOwnScheduling = true;
        });
        return status;
    };
}

} // namespace ndtune::layer
