#include "engine/layer/copying.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/capture/blankcopy.h"
#include "engine/capture/compilerfiles.h"
#include "engine/capture/folder.h"
#include "engine/layer/programidentity.h"

#include <algorithm>

namespace ndtune::layer {

namespace {

Bytes binaryOf(Build& build, cl_program program, cl_device_id device)
{
    if (const auto given = build.code.binaries.find(device); given != build.code.binaries.end())
        return given->second.content;
    {
        const std::lock_guard lock(build.mutex);
        if (const auto found = build.fetchedBinaries.find(device); found != build.fetchedBinaries.end())
            return found->second;
    }
    auto binary = std::make_shared<const std::string>(fetchBinary(program, device));
    const std::lock_guard lock(build.mutex);
    return build.fetchedBinaries[device] = std::move(binary);
}

/// cl_arm_scheduling_controls refuses its option for a binary, which has had it already.
std::string optionsForBinary(std::string options)
{
    if (const std::size_t start = options.find("-fregister-allocation="); start != std::string::npos)
        return optionsForBinary(options.erase(start, options.find(' ', start) - start));
    return options;
}

/// A kernel does not retain its arguments. Some drivers launch with a released one, but crash when it is queried.
void requireLivingArguments(const Layer& layer, const Kernel& kernel)
{
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const Argument& argument = kernel.arguments[index];
        if (argument.object != ObjectKind::None && argument.pointer() != nullptr &&
            layer.objects.find(argument.pointer()).serial != argument.serial)
            throw Error(formatText("argument {} was released before the launch", index));
    }
}

/// A replay would start such variables afresh, while the program's launch saw what earlier ones left there.
void requireNoProgramState(const Kernel& kernel, cl_device_id device)
{
    // Not every driver reports them, and a binary has no source to look through.
    if (const std::string& name = kernel.build->code.programScopeVariable; !name.empty())
        throw Error(formatText("its program has the program-scope variable '{}', whose value cannot be copied", name));
    // Intel's runtime counts constants too, so the driver is only asked where its answer can mean variables.
    const ProgramCode& code = kernel.build->code;
    const std::string& options = code.optionsOn(device);
    const bool mayHaveVariables =
        options.find("-cl-std=CL2") != std::string::npos || options.find("-cl-std=CL3") != std::string::npos;
    const bool mayHaveConstants = code.content && code.content->find("constant") != std::string::npos;
    if (mayHaveVariables && !mayHaveConstants &&
        queryValue<std::size_t>(next.clGetProgramBuildInfo, kernel.program.get(), device,
                                CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) != 0)
        throw Error("its program has program-scope variables, whose values cannot be copied");
}

LaunchCopy describeLaunch(const Site& site, cl_command_queue queue, cl_kernel handle, const Kernel& kernel,
                          const Geometry& geometry)
{
    const ProgramCode& code = kernel.build->code;
    if (code.form == ProgramCode::Form::BuiltIn)
        throw Error("the kernel is built into the device");
    const auto device = queryValue<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    requireNoProgramState(kernel, device);
    LaunchCopy copy{.configId = launchConfigId(kernel.name, geometry, *site.program),
                    .kernel = kernel.name,
                    .device = site.device->name,
                    .codeKind = code.form == ProgramCode::Form::Il ? LaunchCopy::Code::Il : LaunchCopy::Code::Source,
                    .code = code.content ? code.content : code.includingSource,
                    .options = code.optionsOn(device),
                    .includesFrom = code.workingFolder,
                    .nonUniformGroups = allowsNonUniformGroups(*site.device, code.optionsOn(device)),
                    // NVIDIA's driver reports one byte for none.
                    .usesLocalMemory = queryKernel(handle, device, nextInfoCalls()).localMemoryBytes > 1 ||
                                       std::ranges::any_of(kernel.arguments, &Argument::isLocal),
                    .geometry = geometry};
    if (optionThatReadsFiles(copy.options)) {
        copy.options.clear();
        copy.code = nullptr;
    }
    if (!copy.code) {
        copy.codeKind = LaunchCopy::Code::Binary;
        copy.includesFrom.clear();
        copy.options = optionsForBinary(copy.options);
        copy.code = binaryOf(*kernel.build, kernel.program.get(), device);
        if (copy.code->empty())
            throw Error("the program needs more than its source, and the driver gives no binary of it");
    }
    return copy;
}

std::string problemName(const LaunchCopy& copy, const CopyRequest& request)
{
    const std::string folder = copy.includesFrom.empty() ? "" : std::string(captureIncludingFolder) + "/";
    return folder + copy.configId + (request.occurrence == 0 ? "" : formatText("-{}", request.occurrence)) + ".toml";
}

/// A copy on blank data is kept only until a later launch gives a better one.
void store(Layer& layer, Site& site, CopyRequest& request, std::uint64_t occurrence, const Snapshot& snapshot)
{
    const CaptureOptions& options = layer.settings().capture;
    const LaunchCopy& copy = snapshot.copy();
    const bool blank = isBlank(copy);
    std::optional<std::string> failure;
    if (!blank || !request.hasBlankCopy) {
        const std::string name = problemName(copy, request);
        try {
            failure = storeCopy(copy, options.folder, name, request.hasBlankCopy || request.isSample, options.maxBytes);
        } catch (const Error& error) {
            failure = error.what();
        }
        if (!failure && request.isSample)
            site.notes->addSample({request.occurrence, name, copy.geometry.gws, copy.geometry.lws});
    }
    if (failure) {
        layer.log().noteNotReplayed(site.entry, *failure);
        // A much smaller launch may still fit.
        layer.largestCopy = std::min(layer.largestCopy.load(), snapshot.bytes() / 2);
    } else if (blank) {
        request.hasBlankCopy = true;
        // The gaps grow, so that a few attempts reach past a long fade-in.
        request.retryFrom(occurrence + 1 + (occurrence - request.occurrence) / 2);
    }
}

} // namespace

std::vector<cl_event> Copying::begin(cl_command_queue queue, cl_kernel handle, const Kernel& kernel,
                                     const Geometry& geometry, std::span<const cl_event> waits)
{
    const std::uint64_t maxBytes = m_layer.settings().capture.maxBytes;
    try {
        requireLivingArguments(m_layer, kernel);
        auto snapshot =
            std::make_unique<Snapshot>(describeLaunch(m_site, queue, handle, kernel, geometry), queue, handle, kernel);
        const std::uint64_t bytes = snapshot->bytes();
        if (bytes > maxBytes)
            throw Error(overSizeCap(bytes, maxBytes));
        if (bytes > m_layer.largestCopy)
            throw Error(formatText("the capture has reached its size cap of {} (--max-bytes), or the disk's limit",
                                   formatBytes(maxBytes)));
        m_mayRetry = true;
        if (m_layer.bytesBeingRead + bytes > maxBytes)
            throw Error("the launches that were waiting to be copied already filled the size cap (--max-bytes)");
        m_layer.bytesBeingRead += bytes;
        m_snapshot = std::move(snapshot);
        return m_snapshot->readBefore(waits);
    } catch (const std::bad_alloc&) {
        m_failure = "there was too little memory to copy its arguments";
    } catch (const std::exception& error) {
        m_failure = error.what();
    }
    return {waits.begin(), waits.end()};
}

cl_event Copying::end(cl_event launch)
{
    try {
        if (launch != nullptr && m_failure.empty())
            m_snapshot->readAfter(launch);
    } catch (const std::exception& error) {
        m_failure = error.what();
    }
    const bool whole = launch != nullptr && m_failure.empty();
    if (launch != nullptr && !whole)
        m_layer.log().noteNotReplayed(m_site.entry, m_failure);
    if (launch == nullptr || (!whole && m_mayRetry))
        m_request.retryFrom(m_occurrence);
    if (!m_snapshot)
        return nullptr;

    // The driver may still write into the snapshot, so it is freed only after its reads have ended.
    Snapshot* snapshot = m_snapshot.release();
    const auto finish = [&layer = m_layer, &site = m_site, &request = m_request, occurrence = m_occurrence, snapshot,
                         whole](cl_event, bool succeeded) {
        layer.bytesBeingRead -= snapshot->bytes();
        const std::unique_ptr<Snapshot> owned(snapshot->isBeingRead() ? nullptr : snapshot);
        if (whole && succeeded) {
            store(layer, site, request, occurrence, *snapshot);
        } else if (whole) {
            layer.log().noteNotReplayed(site.entry, "the launch failed or was cancelled");
            request.retryFrom(occurrence);
        }
    };
    const cl_event marker = snapshot->enqueueMarker(openClVersion(*m_site.device) >= 120);
    if (marker == nullptr) {
        finish(nullptr, false);
        return nullptr;
    }
    if (whole)
        next.clRetainEvent(marker);
    m_layer.copies.add(marker, finish);
    return whole ? marker : nullptr;
}

} // namespace ndtune::layer
