#include "engine/layer/copying.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/capture/compilerfiles.h"
#include "engine/layer/programidentity.h"

#include <algorithm>

namespace ndtune::layer {

namespace {

using Form = ProgramCode::Form;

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

/// A kernel does not hold its arguments. Some drivers forgive a program that relies on that, but not a query.
void requireLivingArguments(const Layer& layer, const Kernel& kernel)
{
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const Argument& argument = kernel.arguments[index];
        if (argument.object != ObjectKind::None && argument.pointer() != nullptr &&
            layer.objects.find(argument.pointer()) != argument.object)
            throw Error(formatText("argument {} was released before the launch", index));
    }
}

LaunchCopy describeLaunch(const Site& site, cl_command_queue queue, cl_kernel handle, const Kernel& kernel,
                          const Geometry& geometry)
{
    const ProgramCode& code = kernel.build->code;
    if (code.form == Form::BuiltIn)
        throw Error("the kernel is built into the device");
    const auto device = queryValue<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    LaunchCopy copy{.configId = site.configId,
                    .kernel = kernel.name,
                    .device = site.device->name,
                    .codeKind = code.form == Form::Il ? LaunchCopy::Code::Il : LaunchCopy::Code::Source,
                    .code = code.content,
                    .options = code.optionsOn(device),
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
        copy.options = optionsForBinary(copy.options);
        copy.code =
            binaryOf(*kernel.build, queryValue<cl_program>(next.clGetKernelInfo, handle, CL_KERNEL_PROGRAM), device);
        if (copy.code->empty())
            throw Error("the program needs more than its source, and the driver gives no binary of it");
    }
    return copy;
}

/// A later launch may have better luck, but a program that fails all the time must not be slowed all the time.
void retryLater(Site& site)
{
    constexpr int maxAttempts = 8;
    site.wantsCopy = ++site.copyAttempts < maxAttempts;
}

void store(Layer& layer, const Site& site, const LaunchCopy& copy)
{
    const CaptureOptions& options = layer.settings().capture;
    try {
        if (const auto why = storeCopy(copy, options.folder, options.maxBytes))
            layer.log().noteNotReplayed(site.entry, *why);
    } catch (const Error& error) {
        layer.log().noteNotReplayed(site.entry, error.what());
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
        retryLater(m_site);
    if (!m_snapshot)
        return nullptr;

    // From here on it is freed only once the driver is known to have done with it.
    Snapshot* snapshot = m_snapshot.release();
    const auto finish = [&layer = m_layer, &site = m_site, snapshot, whole](cl_event, bool succeeded) {
        layer.bytesBeingRead -= snapshot->bytes();
        const std::unique_ptr<Snapshot> owned(snapshot->isBeingRead() ? nullptr : snapshot);
        if (whole && succeeded) {
            store(layer, site, snapshot->copy());
        } else if (whole) {
            layer.log().noteNotReplayed(site.entry, "the launch failed or was cancelled");
            retryLater(site);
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
