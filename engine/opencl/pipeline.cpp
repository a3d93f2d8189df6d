#include "engine/opencl/pipeline.h"

#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

/// A guarded buffer is a sub-buffer, and PoCL makes no image of one.
bool backsRowImage(const Problem& problem, std::size_t buffer)
{
    return std::ranges::any_of(
        problem.memory, [&](const MemorySpec& view) { return view.isImage && !view.height && view.parent == buffer; });
}

cl::Sampler samplerFor(const Context& context, const SamplerSpec& spec)
{
    static const std::map<std::string, cl_addressing_mode> modes{{"none", CL_ADDRESS_NONE},
                                                                 {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                                                 {"clamp", CL_ADDRESS_CLAMP},
                                                                 {"repeat", CL_ADDRESS_REPEAT},
                                                                 {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}};
    // The bindings would use OpenCL 2.0's call on any device.
    cl_int status = CL_SUCCESS;
    const cl_sampler sampler =
        clCreateSampler(context.context(), spec.normalized ? CL_TRUE : CL_FALSE, modes.at(spec.addressing),
                        spec.filter == "linear" ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    if (status != CL_SUCCESS)
        throw Error(formatText(
            "the sampler {} cannot be made on {}: {}{}", inQuotes(spec.name), context.info.name,
            messageOf(cl::Error(status, "clCreateSampler")),
            spec.addressing.ends_with("repeat") && !spec.normalized ? "; repeating needs normalized = true" : ""));
    return cl::Sampler(sampler);
}

} // namespace

Pipeline::Pipeline(const Context& context, ProgramCache& programs, Monitor& monitor, const Problem& problem,
                   bool guarded)
    : m_workspace{context, programs, monitor, problem, {}, {}}, m_guarded(guarded), m_stages(problem.stages.size())
{
    m_workspace.memory.resize(problem.memory.size());
    for (const SamplerSpec& sampler : problem.samplers)
        m_workspace.samplers.push_back(samplerFor(context, sampler));
}

void Pipeline::checkRoom(const std::vector<MemoryPlan>& plans) const
{
    const DeviceInfo& device = m_workspace.context.info;
    std::uint64_t total = 0;
    for (std::size_t index = 0; index < plans.size(); ++index) {
        const MemorySpec& spec = m_workspace.problem.memory[index];
        if (plans[index].bytes > device.maxAllocationBytes)
            throw Error(formatText("{}:{}: {} is too large for {}: it needs {}, and the largest buffer there is {}",
                                   spec.place.file, spec.place.line, inQuotes(spec.name), device.name,
                                   formatBytes(plans[index].bytes), formatBytes(device.maxAllocationBytes)));
        total += spec.parent ? 0 : plans[index].bytes;
    }
    if (total > device.globalMemoryBytes)
        throw Error(formatText("{}: the buffers are too large for {}: they need {}, and it has {}",
                               m_workspace.problem.path, device.name, formatBytes(total),
                               formatBytes(device.globalMemoryBytes)));
}

bool Pipeline::setParameters(const Values& parameters)
{
    const Problem& problem = m_workspace.problem;
    const auto same = [&](const auto& held) {
        const auto given = parameters.find(held.first);
        return given != parameters.end() && given->second == held.second;
    };
    if (m_parameters && std::ranges::all_of(*m_parameters, same))
        return false;

    const Stopwatch watch;
    m_parameters.reset();
    for (auto& stage : m_stages)
        stage.reset();
    m_variables = problem.variables(m_workspace.context.info, parameters);
    m_own = ownChoice(problem, m_workspace.context.info, parameters);
    std::vector<MemoryPlan> plans;
    for (std::size_t index = 0; index < problem.memory.size(); ++index)
        plans.push_back(planMemory(problem, index, m_variables));
    checkRoom(plans);

    auto& memory = m_workspace.memory;
    for (std::size_t index = 0; index < plans.size(); ++index) {
        if (memory[index] && (memory[index]->plan() != plans[index] || !memory[m_workspace.rootOf(index)]))
            memory[index].reset();
    }
    for (std::size_t index = 0; index < plans.size(); ++index) {
        const MemorySpec& spec = problem.memory[index];
        if (!memory[index] && plans[index].present)
            memory[index] = std::make_unique<Memory>(m_workspace.context, spec, plans[index],
                                                     spec.parent ? memory[*spec.parent].get() : nullptr,
                                                     m_guarded && !backsRowImage(problem, index));
    }
    m_workspace.context.queue.finish();
    m_parameters = m_own.parameters;
    m_transferMs += watch.milliseconds();
    return true;
}

Stage* Pipeline::stage(std::size_t index)
{
    if (!m_stages[index] && m_workspace.problem.stages[index].when.holds(m_variables)) {
        const Stopwatch watch;
        try {
            m_stages[index] = std::make_unique<Stage>(m_workspace, index, m_variables);
        } catch (const BuildFailure&) {
            m_buildMs += watch.milliseconds();
            throw;
        }
        m_buildMs += watch.milliseconds();
    }
    return m_stages[index].get();
}

void Pipeline::forEachMemory(void (Memory::*action)())
{
    for (const auto& memory : m_workspace.memory) {
        if (memory)
            (*memory.*action)();
    }
}

} // namespace ndtune
