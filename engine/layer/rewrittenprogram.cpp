#include "engine/layer/rewrittenprogram.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

namespace ndtune::layer {

RewrittenProgram::~RewrittenProgram()
{
    for (const auto& instance : m_idle)
        next.clReleaseKernel(instance->kernel);
    if (m_program != nullptr)
        next.clReleaseProgram(m_program);
}

RewrittenProgram& RewrittenProgram::of(Build& build, const RewrittenKernel& rewritten, cl_device_id device)
{
    const std::lock_guard lock(build.mutex);
    std::shared_ptr<RewrittenProgram>& program = build.rewrites[{&rewritten, device}];
    // The rows for several sizes of a kernel often have the same source.
    for (auto other = build.rewrites.begin(); !program && other != build.rewrites.end(); ++other) {
        if (other->second && other->first.second == device && other->second->m_rewritten == rewritten)
            program = other->second;
    }
    if (!program)
        program = std::make_shared<RewrittenProgram>(rewritten);
    return *program;
}

void RewrittenProgram::build(cl_kernel original, cl_device_id device)
{
    const auto context = queryValue<cl_context>(next.clGetKernelInfo, original, CL_KERNEL_CONTEXT);
    const char* source = m_rewritten.source.c_str();
    const std::string options = m_rewritten.original.options + " " + m_rewritten.options;
    cl_int status = CL_SUCCESS;
    const cl_program program = next.clCreateProgramWithSource(context, 1, &source, nullptr, &status);
    if (program != nullptr)
        status = next.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS) {
        m_program = program;
        return;
    }
    if (program != nullptr)
        next.clReleaseProgram(program);
    throw Error(formatText("its rewritten kernel does not build (error {})", status));
}

std::unique_ptr<RewrittenProgram::Instance> RewrittenProgram::take(cl_kernel original, cl_device_id device)
{
    if (m_program == nullptr && !m_started.test_and_set())
        build(original, device);
    if (m_program == nullptr)
        return nullptr;
    {
        const std::lock_guard lock(m_mutex);
        if (!m_idle.empty()) {
            std::unique_ptr<Instance> instance = std::move(m_idle.back());
            m_idle.pop_back();
            return instance;
        }
    }
    auto instance = std::make_unique<Instance>();
    instance->kernel = next.clCreateKernel(m_program, m_rewritten.kernel.c_str(), nullptr);
    if (instance->kernel == nullptr)
        throw Error("its rewritten source has no kernel " + m_rewritten.kernel);
    return instance;
}

void RewrittenProgram::giveBack(std::unique_ptr<Instance> instance)
{
    const std::lock_guard lock(m_mutex);
    m_idle.push_back(std::move(instance));
}

} // namespace ndtune::layer
