#include "engine/layer/snapshot.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

#include <algorithm>

namespace ndtune::layer {

namespace {

void check(cl_int status)
{
    if (status != CL_SUCCESS)
        throw Error(formatText("the driver would not let its arguments be read (error {})", status));
}

const cl_event* listOf(std::span<const cl_event> events)
{
    return events.empty() ? nullptr : events.data();
}

} // namespace

Snapshot::Snapshot(LaunchCopy copy, cl_command_queue queue, cl_kernel handle, const Kernel& kernel)
    : m_copy(std::move(copy)), m_queue(queue), m_regions(describeArguments(handle, kernel, m_copy))
{
    // So that recording an event cannot throw once its command is on the way.
    m_events.reserve(4 * m_regions.size() + 1);
}

Snapshot::~Snapshot()
{
    for (const cl_event event : m_events)
        next.clReleaseEvent(event);
}

std::uint64_t Snapshot::bytes() const
{
    std::uint64_t total = 0;
    for (const Region& region : m_regions)
        total += m_copy.memory[region.memory].bytes;
    return total;
}

std::vector<cl_event> Snapshot::readBefore(std::span<const cl_event> waits)
{
    for (const Region& region : m_regions)
        read(region, m_copy.memory[region.memory].before, waits);
    std::vector<cl_event> all(waits.begin(), waits.end());
    all.insert(all.end(), m_events.begin(), m_events.end());
    return all;
}

void Snapshot::readAfter(cl_event launch)
{
    next.clRetainEvent(launch);
    m_events.push_back(launch);
    for (const Region& region : m_regions)
        read(region, m_copy.memory[region.memory].after, {&launch, 1});
}

cl_event Snapshot::enqueueMarker(bool hasWaitLists)
{
    cl_event marker = nullptr;
    if (m_events.empty())
        return nullptr;
    const cl_int status =
        hasWaitLists
            ? next.clEnqueueMarkerWithWaitList(m_queue, static_cast<cl_uint>(m_events.size()), m_events.data(), &marker)
            : next.clEnqueueMarker(m_queue, &marker);
    return status == CL_SUCCESS ? marker : nullptr;
}

bool Snapshot::isBeingRead() const
{
    return std::ranges::any_of(m_events, [](cl_event event) {
        return queryValue<cl_int>(next.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE;
    });
}

void Snapshot::read(const Region& region, std::string& content, std::span<const cl_event> waits)
{
    const auto size = static_cast<std::size_t>(m_copy.memory[region.memory].bytes);
    const auto count = static_cast<cl_uint>(waits.size());
    const bool isImage = region.pixels[0] != 0;
    constexpr std::array<std::size_t, 3> origin{};
    content.resize(size);
    cl_event done = nullptr;

    const auto flags = queryValue<cl_mem_flags>(next.clGetMemObjectInfo, region.object, CL_MEM_FLAGS);
    if ((flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0) {
        check(isImage ? next.clEnqueueReadImage(m_queue, region.object, CL_FALSE, origin.data(), region.pixels.data(),
                                                0, 0, content.data(), count, listOf(waits), &done)
                      : next.clEnqueueReadBuffer(m_queue, region.object, CL_FALSE, region.offset, size, content.data(),
                                                 count, listOf(waits), &done));
        m_events.push_back(done);
        return;
    }

    // The host may not read it, but may read a copy. The driver keeps that until its commands have ended.
    cl_int status = CL_SUCCESS;
    const auto context = queryValue<cl_context>(next.clGetMemObjectInfo, region.object, CL_MEM_CONTEXT);
    const std::unique_ptr<_cl_mem, decltype(next.clReleaseMemObject)> staging(
        next.clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, &status), next.clReleaseMemObject);
    check(status);
    cl_event copied = nullptr;
    check(isImage ? next.clEnqueueCopyImageToBuffer(m_queue, region.object, staging.get(), origin.data(),
                                                    region.pixels.data(), 0, count, listOf(waits), &copied)
                  : next.clEnqueueCopyBuffer(m_queue, region.object, staging.get(), region.offset, 0, size, count,
                                             listOf(waits), &copied));
    m_events.push_back(copied);
    check(next.clEnqueueReadBuffer(m_queue, staging.get(), CL_FALSE, 0, size, content.data(), 1, &copied, &done));
    m_events.push_back(done);
}

} // namespace ndtune::layer
