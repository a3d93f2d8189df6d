#include "engine/analyser/tracememory.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/data/imageformat.h"

#include <algorithm>
#include <cstring>

#include <sys/mman.h>

namespace ndtune {

namespace {

constexpr std::uint64_t tracePageBytes = 4096;

/// A shared mapping counts against no limit until it is touched.
std::shared_ptr<char> mapZeros(const TracedMemory& memory)
{
    constexpr std::uint64_t maxBytes = std::uint64_t{1} << 38;
    const std::uint64_t bytes = memory.bytes;
    void* start = bytes > maxBytes ? MAP_FAILED
                                   : ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        throw Error(formatText("the analyser has no room for {} of {}", inQuotes(memory.name), formatBytes(bytes)));
    return {static_cast<char*>(start), [bytes](char* mapped) { ::munmap(mapped, bytes); }};
}

oclgrind::Image imageOf(const TracedImage& image)
{
    oclgrind::Image made{.format = {channelOrderCode(image.channels), channelTypeCode(image.channelType)}};
    made.desc.image_type = imageTypeCode(image.height, image.depth, image.layers);
    made.desc.image_width = image.width;
    made.desc.image_height = std::max<std::uint64_t>(image.height, 1);
    made.desc.image_depth = std::max<std::uint64_t>(image.depth, 1);
    made.desc.image_array_size = std::max<std::uint64_t>(image.layers, 1);
    return made;
}

} // namespace

TraceMemory::TraceMemory(const oclgrind::Context& context, const std::vector<TracedMemory>& described)
    : m_global(*context.getGlobalMemory()), m_described(described), m_storage(described.size()),
      m_images(described.size())
{
    for (std::size_t index = 0; index < described.size(); ++index) {
        const TracedMemory& memory = described[index];
        if (memory.bytes == 0)
            continue;
        // Oclgrind knows no row pitch, so a view with gaps between its rows gets a copy of them.
        if (memory.parent && memory.image.rowPitch == memory.image.width * memory.image.pixelBytes) {
            const std::shared_ptr<char>& whole = m_storage[*memory.parent].bytes;
            m_storage[index].bytes = {whole, whole.get() + memory.offset};
        } else {
            m_storage[index] = {mapZeros(memory), std::vector<bool>(memory.bytes / tracePageBytes + 1)};
        }
        if (!memory.image.channels.empty())
            m_images[index] = imageOf(memory.image);
        m_images[index].address =
            m_global.createHostBuffer(memory.bytes, m_storage[index].bytes.get(), CL_MEM_USE_HOST_PTR);
    }
}

std::optional<std::size_t> TraceMemory::find(std::size_t address) const
{
    const auto found = std::ranges::find(m_images, address, &oclgrind::Image::address);
    return found == m_images.end() || address == 0 ? std::nullopt
                                                   : std::optional(static_cast<std::size_t>(found - m_images.begin()));
}

void TraceMemory::fill(std::size_t index, std::uint64_t offset, std::span<char> page)
{
    const TracedMemory& memory = m_described[index];
    if (memory.parent) {
        const std::uint64_t rowBytes = memory.image.width * memory.image.pixelBytes;
        for (char& byte : page) {
            const std::uint64_t source = offset / rowBytes * memory.image.rowPitch + offset % rowBytes;
            prepare(*memory.parent, source, 1);
            byte = m_storage[*memory.parent].bytes.get()[source];
            ++offset;
        }
    } else if (memory.content) {
        memory.content->copy(page.data(), page.size(), std::min(offset, memory.content->size()));
    } else if (memory.random) {
        memory.random->write(offset / sizeOf(memory.random->scalar), page);
    } else if (memory.pattern.find_first_not_of('\0') != std::string::npos) {
        for (std::size_t done = 0; done < page.size();)
            done += memory.pattern.copy(&page[done], page.size() - done, (offset + done) % memory.pattern.size());
    }
}

std::uint64_t TraceMemory::prepare(std::size_t index, std::uint64_t offset, std::uint64_t bytes)
{
    const TracedMemory& memory = m_described[index];
    Storage& storage = m_storage[index];
    if (storage.filledPages.empty())
        return prepare(*memory.parent, memory.offset + offset, bytes);
    std::uint64_t filled = 0;
    for (std::uint64_t page = offset / tracePageBytes; page * tracePageBytes < offset + bytes; ++page) {
        if (storage.filledPages[page])
            continue;
        storage.filledPages[page] = true;
        const std::uint64_t start = page * tracePageBytes;
        fill(index, start, {storage.bytes.get() + start, std::min(tracePageBytes, memory.bytes - start)});
        ++filled;
    }
    return filled;
}

void TraceMemory::remember(std::span<unsigned char> bytes)
{
    for (unsigned char& byte : bytes)
        m_overwritten.emplace_back(&byte, byte);
}

std::map<const unsigned char*, unsigned char> TraceMemory::undo()
{
    std::map<const unsigned char*, unsigned char> changed;
    for (const auto& [byte, old] : m_overwritten)
        changed.emplace(byte, *byte);
    std::for_each(m_overwritten.rbegin(), m_overwritten.rend(), [](const auto& each) { *each.first = each.second; });
    m_overwritten.clear();
    std::erase_if(changed, [](const auto& each) { return *each.first == each.second; });
    return changed;
}

} // namespace ndtune
