#include "engine/embed/outputguard.h"

#include "engine/base/format.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ndtune::embed {

namespace {

constexpr std::size_t origin[3] = {};

std::optional<Tuner::Local> regionOf(cl_mem memory)
{
    const auto type = infoOf<cl_mem_object_type>(clGetMemObjectInfo, memory, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER)
        return std::nullopt;
    const auto extent = [&](cl_uint name) {
        return std::max<std::size_t>(1, infoOf<std::size_t>(clGetImageInfo, memory, name));
    };
    return Tuner::Local{extent(CL_IMAGE_WIDTH),
                        extent(type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT),
                        extent(type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH)};
}

std::optional<std::string> difference(const std::string& expected, const std::string& actual,
                                      const Tuner::Output& output)
{
    if (expected == actual)
        return std::nullopt;
    if (output.compare == Tuner::Output::Compare::Bytes || expected.size() != actual.size())
        return formatText("at byte {}", std::ranges::mismatch(expected, actual).in1 - expected.begin());
    for (std::size_t at = 0; at + sizeof(float) <= expected.size(); at += sizeof(float)) {
        float a = 0;
        float b = 0;
        std::memcpy(&a, &expected[at], sizeof a);
        std::memcpy(&b, &actual[at], sizeof b);
        const bool close = std::isfinite(a) && std::abs(a - b) <= output.tolerance * std::max(1.0F, std::abs(a));
        if (!close && a != b && !(std::isnan(a) && std::isnan(b)))
            return formatText("at float {}: {} for {}", at / sizeof(float), b, a);
    }
    return std::nullopt;
}

} // namespace

OwnedMemory OutputGuard::allocate(std::size_t bytes) const
{
    cl_int status = CL_SUCCESS;
    OwnedMemory buffer(clCreateBuffer(infoOf<cl_context>(clGetCommandQueueInfo, m_queue, CL_QUEUE_CONTEXT),
                                      CL_MEM_READ_WRITE, bytes, nullptr, &status));
    require(status, "making room for a copy of an output");
    return buffer;
}

void OutputGuard::copyOut(const Slot& slot, cl_mem buffer)
{
    cl_mem memory = slot.output.memory;
    require(slot.region ? clEnqueueCopyImageToBuffer(m_queue, memory, buffer, origin, slot.region->data(), 0, 0,
                                                     nullptr, nullptr)
                        : clEnqueueCopyBuffer(m_queue, memory, buffer, 0, 0, slot.bytes, 0, nullptr, nullptr),
            "copying an output");
}

void OutputGuard::save(const std::vector<Tuner::Output>& outputs)
{
    m_slots.resize(outputs.size());
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        Slot& slot = m_slots[index];
        slot.output = outputs[index];
        cl_mem memory = slot.output.memory;
        slot.region = regionOf(memory);
        const std::size_t bytes = slot.region ? static_cast<std::size_t>(volume(toSize3(*slot.region))) *
                                                    infoOf<std::size_t>(clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE)
                                              : infoOf<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
        if (bytes != slot.bytes) {
            slot.saved = allocate(bytes);
            slot.readable.reset();
            slot.bytes = bytes;
        }
        copyOut(slot, slot.saved.get());
    }
    // Some drivers allocate late. A copy that failed must be known before the launch changes anything.
    require(clFinish(m_queue), "copying an output");
}

std::optional<std::string> OutputGuard::compare()
{
    for (std::size_t index = 0; index < m_slots.size(); ++index) {
        Slot& slot = m_slots[index];
        if (slot.output.compare == Tuner::Output::Compare::Never)
            continue;
        cl_mem source = slot.output.memory;
        const auto flags = infoOf<cl_mem_flags>(clGetMemObjectInfo, source, CL_MEM_FLAGS);
        if (slot.region || (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
            if (!slot.readable)
                slot.readable = allocate(slot.bytes);
            source = slot.readable.get();
            copyOut(slot, source);
        }
        m_actual.resize(slot.bytes);
        require(clEnqueueReadBuffer(m_queue, source, CL_TRUE, 0, slot.bytes, m_actual.data(), 0, nullptr, nullptr),
                "reading an output");
        m_compared = true;
        if (!slot.reference)
            slot.reference = m_actual;
        else if (const auto where = difference(*slot.reference, m_actual, slot.output))
            return formatText("output {} differs {}", index, *where);
    }
    return std::nullopt;
}

void OutputGuard::restore()
{
    for (const Slot& slot : m_slots) {
        cl_mem memory = slot.output.memory;
        require(slot.region
                    ? clEnqueueCopyBufferToImage(m_queue, slot.saved.get(), memory, 0, origin, slot.region->data(), 0,
                                                 nullptr, nullptr)
                    : clEnqueueCopyBuffer(m_queue, slot.saved.get(), memory, 0, 0, slot.bytes, 0, nullptr, nullptr),
                "restoring an output");
    }
    require(clFinish(m_queue), "restoring an output");
}

} // namespace ndtune::embed
