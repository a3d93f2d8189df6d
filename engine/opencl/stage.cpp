#include "engine/opencl/stage.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/opencl/deviceinfo.h"
#include "engine/opencl/eventtimes.h"
#include "engine/opencl/kernelresources.h"

#include <algorithm>

namespace ndtune {

namespace {

cl::NDRange rangeOf(const Size3& size, std::size_t dimensions)
{
    if (size == driverChoice)
        return cl::NullRange;
    return dimensions == 1   ? cl::NDRange(size[0])
           : dimensions == 2 ? cl::NDRange(size[0], size[1])
                             : cl::NDRange(size[0], size[1], size[2]);
}

void addOnce(std::vector<std::size_t>& list, std::size_t item)
{
    if (std::ranges::count(list, item) == 0)
        list.push_back(item);
}

} // namespace

Build buildOf(const Problem& problem, const StageSpec& stage, const Variables& variables, const DeviceInfo& device)
{
    std::string options = buildOptions(problem, stage, variables);
    if (stage.program.kind != ProgramSpec::Kind::Source)
        return {stage.program, options};
    if (stage.nonUniform.value_or(false) && options.find("-cl-std=") == std::string::npos)
        options += " " + (device.nonUniformGroups ? nonUniformOption(device) : "-cl-std=CL2.0");
    return {stage.program, "-cl-kernel-arg-info" + options};
}

Stage::Stage(Workspace& workspace, std::size_t index, Variables variables)
    : m_workspace(workspace), m_index(index), m_spec(workspace.problem.stages[index]), m_variables(std::move(variables))
{
    const Context& context = workspace.context;
    const Build build = buildOf(workspace.problem, m_spec, m_variables, context.info);
    workspace.monitor.enter(Monitor::Activity::Build, index);
    createKernel(build);
    m_leadIn.emplace(context, workspace.programs);
    // Asked before any argument is set, the local memory is the kernel's own.
    m_facts.kernel = queryKernel(m_kernel(), context.device());
    m_facts.nonUniformGroups = m_spec.nonUniform.value_or(allowsNonUniformGroups(context.info, build.options));
    bind(build);
    workspace.monitor.enter(Monitor::Activity::Other, index);
}

StageFacts Stage::factsWithResources() const
{
    const Context& context = m_workspace.context;
    StageFacts facts = m_facts;
    m_workspace.monitor.enter(Monitor::Activity::Build, m_index);
    addKernelResources(context, buildOf(m_workspace.problem, m_spec, m_variables, context.info), m_kernel,
                       facts.kernel);
    m_workspace.monitor.enter(Monitor::Activity::Other, m_index);
    return facts;
}

void Stage::createKernel(const Build& build)
{
    const cl::Program program = m_workspace.programs.get(build);
    const std::string name = m_spec.kernel.expand(m_variables);
    try {
        m_kernel = cl::Kernel(program, name.c_str());
    } catch (const cl::Error& error) {
        if (error.err() != CL_INVALID_KERNEL_NAME)
            throw;
        std::string known = program.getInfo<CL_PROGRAM_KERNEL_NAMES>().c_str();
        std::ranges::replace(known, ';', ' ');
        m_spec.place.fail(formatText("{} has no kernel {}; it has: {}", build.program.path, inQuotes(name),
                                     known.empty() ? "none" : known));
    }
}

void Stage::bind(const Build& build)
{
    for (const ArgumentSpec& argument : m_spec.arguments) {
        if (argument.when.holds(m_variables))
            m_arguments.push_back({&argument, {}});
    }
    const auto formals = signatureOf(m_kernel);
    for (const Formal& formal : formals)
        m_argumentNames.push_back(formal.name);
    if (formals.size() != m_arguments.size())
        m_spec.place.fail(formatText("the kernel {} takes {} arguments ({}), but 'args' gives {}",
                                     inQuotes(m_spec.kernel.expand(m_variables)), formals.size(),
                                     join(m_argumentNames, ", "), m_arguments.size()));
    for (cl_uint position = 0; position < formals.size(); ++position) {
        auto& [argument, type] = m_arguments[position];
        const Memory* memory = nullptr;
        if (argument->kind == ArgumentSpec::Kind::Memory) {
            note(argument->index, formals[position].readOnly);
            memory = m_workspace.memory[argument->index].get();
            type = memory->plan().type;
            if (const auto declared = parseElementType(formals[position].typeName))
                m_workspace.memory[argument->index]->declare(*declared);
            if (formals[position].constant)
                m_constants.push_back(memory);
        }
        checkArgument(formals[position], position, *argument, memory != nullptr ? &memory->spec() : nullptr, type);
        if (argument->kind == ArgumentSpec::Kind::Numbers)
            type = valueTypeOf(formals[position], *argument, build, m_workspace.context, m_workspace.programs);
        const auto varies = [](const Expression& number) { return (number.slotsUsed() & ~slots::configuration) != 0; };
        if (std::ranges::any_of(argument->numbers, varies))
            m_varying.push_back(position);
        else
            set(position, {1, 1, 1});
    }
    if (m_spec.untilZero)
        note(*m_spec.untilZero, false);
    m_facts.copiesImage = !m_copiedViews.empty();
}

void Stage::note(std::size_t index, bool readOnly)
{
    const Memory* memory = m_workspace.memory[index].get();
    if (memory == nullptr)
        m_spec.place.fail(formatText("the stage uses {}, which its 'when' leaves out",
                                     inQuotes(m_workspace.problem.memory[index].name)));
    addOnce(m_uses, m_workspace.rootOf(index));
    if (memory->isCopiedView())
        addOnce(m_copiedViews, index);
    if (readOnly || memory->spec().readOnly)
        return;
    addOnce(m_writes, m_workspace.rootOf(index));
    if (memory->isCopiedView())
        addOnce(m_writtenViews, index);
}

void Stage::set(cl_uint position, const Size3& lws)
{
    const auto& [argument, type] = m_arguments[position];
    try {
        switch (argument->kind) {
        case ArgumentSpec::Kind::Memory:
            m_kernel.setArg(position, sizeof(cl_mem), &m_workspace.memory[argument->index]->argument()());
            break;
        case ArgumentSpec::Kind::Sampler:
            m_kernel.setArg(position, sizeof(cl_sampler), &m_workspace.samplers[argument->index]());
            break;
        case ArgumentSpec::Kind::Null:
            m_kernel.setArg(position, sizeof(cl_mem), nullptr);
            break;
        case ArgumentSpec::Kind::Local: {
            const std::uint64_t total = m_workspace.context.info.localMemoryBytes;
            const std::uint64_t room = total - std::min(total, m_facts.kernel.localMemoryBytes);
            m_kernel.setArg(position, localArgumentBytes(m_spec, *argument, m_variables, rules(), lws, room), nullptr);
            break;
        }
        default:
            const std::string bytes =
                argument->numbers.empty() ? argument->bytes : valueBytes(*argument, type, m_variables);
            m_kernel.setArg(position, bytes.size(), bytes.data());
        }
    } catch (const cl::Error& error) {
        argument->place.fail(formatText("the kernel refuses argument {}: {}", position + 1, messageOf(error)));
    }
}

LaunchRules Stage::rules() const
{
    return stageRules(m_spec, m_variables, m_workspace.context.info, m_facts);
}

void Stage::checkSize(const Size3& lws) const
{
    // Some drivers abort on what they should refuse.
    if (const auto reason = whyStageCannotRun(m_spec, m_variables, m_workspace.context.info, m_facts, lws))
        throw Error(formatText("{} cannot be launched: {}", toString(lws), *reason));
}

/// Limits that some drivers let a launch pass, and that the others' error codes do not name.
std::string Stage::likelyCause(const Size3& lws) const
{
    const cl_ulong limit = m_workspace.context.property(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong{CL_ULONG_MAX});
    for (const Memory* memory : m_constants) {
        if (memory->plan().bytes > limit)
            return formatText("; {} has {}, and the device's limit for a constant buffer is {}",
                              inQuotes(memory->spec().name), formatBytes(memory->plan().bytes), formatBytes(limit));
    }
    if (m_facts.kernel.maxGroupSize != 0 && volume(lws) > m_facts.kernel.maxGroupSize)
        return formatText("; the kernel reports a limit of {} work-items", m_facts.kernel.maxGroupSize);
    return {};
}

cl::Event Stage::enqueueAndWait(const Size3& gws, const Size3& lws)
{
    const Context& context = m_workspace.context;
    const Size3 offset = evaluateSize(m_spec.offset, m_variables, 0);
    const std::size_t dimensions = std::max(m_spec.global.size(), m_spec.offset.size());

    cl::Event event;
    m_workspace.monitor.enter(Monitor::Activity::Launch, m_index);
    m_leadIn->enqueue(context.queue);
    context.queue.enqueueNDRangeKernel(m_kernel, rangeOf(offset, dimensions), rangeOf(gws, dimensions),
                                       rangeOf(lws, dimensions), nullptr, &event);
    // PoCL compiles for each new local size after the enqueue, and tells when it is done.
    if (context.info.platform == "Portable Computing Language") {
        m_workspace.monitor.awaitStart([event] {
            cl_int status = CL_COMPLETE;
            clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
            return status <= CL_RUNNING;
        });
    }
    context.queue.finish();
    m_leadIn->launchEnded();
    m_workspace.monitor.enter(Monitor::Activity::Other, m_index);
    if (const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < 0)
        throw cl::Error(status, "the launch");
    return event;
}

double Stage::launch(const Size3& lws, Timing& timing)
{
    for (const cl_uint position : m_varying)
        set(position, lws);
    Size3 gws = globalSize(m_spec, m_variables);
    if (m_spec.pad)
        gws = paddedSize(gws, lws);
    cl::Event event;
    try {
        event = enqueueAndWait(gws, lws);
    } catch (const cl::Error& error) {
        throw Error(messageOf(error) + likelyCause(lws));
    }
    if (timing.report.launches++ == 0)
        timing.report.gws = gws;
    timing.workItems += volume(gws);
    const double ms = atLeastOneTick(timing.read(event), m_workspace.context.info);
    timing.report.ms += ms;
    return ms;
}

double Stage::Timing::read(const cl::Event& event)
{
    try {
        return deviceMilliseconds(event);
    } catch (const Error& error) {
        whyUntimed = error.what();
        return 0;
    }
}

Stage::Timing Stage::run(const Size3& wanted, int wbsm, bool whole)
{
    const Size3 lws = wanted == driverChoice ? m_facts.kernel.requiredSize : wanted;
    m_variables[slots::sliceNumber] = std::int64_t{0};
    setLocalSize(m_variables, lws);
    checkSize(lws);
    if (wbsm != m_wbsm && m_workspace.context.info.batchSizeModifier) {
        if (const cl_int status = setBatchSizeModifier(m_kernel(), wbsm); status != CL_SUCCESS)
            throw cl::Error(status, "clSetKernelExecInfo");
        m_wbsm = wbsm;
    }
    for (const std::size_t index : m_writes)
        m_workspace.memory[index]->willChange();
    std::vector<cl::Event> copies;
    for (const std::size_t index : m_copiedViews)
        std::ranges::move(m_workspace.memory[index]->refreshView(), std::back_inserter(copies));

    Timing timing{.report = {.lws = lws}};
    Memory* flag = m_spec.untilZero ? m_workspace.memory[*m_spec.untilZero].get() : nullptr;
    const std::uint64_t slices = whole ? sliceCount(m_spec, m_variables) : 1;
    for (std::uint64_t repeat = 0;; ++repeat) {
        if (repeat == m_spec.maxRepeats)
            throw Error(formatText("{} was still set after {} repeats", inQuotes(flag->spec().name), repeat));
        if (flag != nullptr)
            flag->clear();
        for (std::uint64_t slice = 0; slice < slices; ++slice) {
            m_variables[slots::sliceNumber] = static_cast<std::int64_t>(slice);
            const double ms = launch(lws, timing);
            if (timing.report.launches == 1)
                timing.firstMs = ms;
        }
        if (!whole || flag == nullptr || flag->read().find_first_not_of('\0') == std::string::npos)
            break;
    }
    for (const std::size_t index : m_writtenViews)
        std::ranges::move(m_workspace.memory[index]->storeView(), std::back_inserter(copies));
    // An event has its times only when it is complete.
    if (!m_writtenViews.empty())
        m_workspace.context.queue.finish();
    for (const cl::Event& copy : copies) {
        const double ms = timing.read(copy);
        timing.firstMs += ms;
        timing.report.ms += ms;
    }
    return timing;
}

} // namespace ndtune
