#include "engine/analyser/traceraces.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace ndtune {

namespace {

constexpr std::int64_t chunkBytes = 16;

/// An access's part in one chunk of one object. Sorting gathers each chunk's, in the order of execution.
struct ChunkTouch {
    std::uint64_t chunk = 0;
    std::uint32_t group = 0;
    std::uint32_t access = 0;

    auto operator<=>(const ChunkTouch&) const = default;
};

struct Toucher {
    const LoggedAccess* access = nullptr;
    std::uint32_t group = 0;

    bool isItemOf(const Toucher& other) const
    {
        return access != nullptr && group == other.group && access->item == other.access->item;
    }
    bool isConcurrentWith(const Toucher& other) const
    {
        return access != nullptr && !isItemOf(other) && (group != other.group || access->phase == other.access->phase);
    }
};

struct ByteHistory {
    Toucher writer; ///< the last that changed it
    bool writerHadRead = false;
    /// One of an earlier group, and the first and the last since the last barrier.
    Toucher earlierReader, firstReader, lastReader;
};

std::vector<ChunkTouch> touchesOf(const TraceLog& log)
{
    std::set<std::uint32_t> written;
    for (std::size_t site = 0; site < log.sites.size(); ++site) {
        if (log.sites[site].kind == AccessKind::Store && log.sites[site].space != MemorySpace::Private)
            written.insert(log.targets[site].object);
    }
    std::vector<ChunkTouch> touches;
    for (std::uint32_t group = 0; group < log.groups.size(); ++group) {
        const auto& accesses = log.groups[group].accesses;
        for (std::uint32_t index = 0; index < accesses.size(); ++index) {
            const LoggedAccess& access = accesses[index];
            const std::uint64_t object = log.targets[access.site].object;
            if (!access.inBounds || access.unsynchronised || !written.contains(static_cast<std::uint32_t>(object)))
                continue;
            // Each group has local memory of its own, which is small enough to leave bits for the group.
            const std::uint64_t owner = log.sites[access.site].space == MemorySpace::Local ? group : 0;
            for (std::int64_t chunk = access.offset / chunkBytes; chunk * chunkBytes < access.offset + access.bytes;
                 ++chunk)
                touches.push_back({object << 48 | owner << 36 | static_cast<std::uint64_t>(chunk), group, index});
        }
    }
    std::ranges::sort(touches);
    return touches;
}

class ConflictFinder {
public:
    explicit ConflictFinder(const TraceLog& log) : m_log(log) {}

    void read(ByteHistory& byte, const Toucher& reader, std::int64_t offset)
    {
        if (byte.writer.isConcurrentWith(reader) && kindOf(byte.writer) == AccessKind::Store)
            note(reader, byte.writer, offset, false);
        const Toucher& first = byte.firstReader;
        if (first.access != nullptr && first.group != reader.group)
            byte.earlierReader = first;
        if (first.access == nullptr || first.group != reader.group || first.access->phase != reader.access->phase)
            byte.firstReader = reader;
        byte.lastReader = reader;
    }

    void change(ByteHistory& byte, const Toucher& writer, std::int64_t offset)
    {
        const bool isPlain = kindOf(writer) == AccessKind::Store;
        const bool hadRead = isPlain && byte.lastReader.isItemOf(writer);
        if (byte.writer.isConcurrentWith(writer) && (isPlain || kindOf(byte.writer) == AccessKind::Store))
            note(writer, byte.writer, offset, hadRead && byte.writerHadRead);
        for (const Toucher& reader : {byte.earlierReader, byte.firstReader, byte.lastReader}) {
            if (isPlain && reader.isConcurrentWith(writer))
                note(reader, writer, offset, false);
        }
        byte.writer = writer;
        byte.writerHadRead = hadRead;
    }

    AccessKind kindOf(const Toucher& toucher) const { return m_log.sites[toucher.access->site].kind; }

    std::map<std::pair<std::uint32_t, std::uint32_t>, Conflict> conflicts;

private:
    void note(const Toucher& one, const Toucher& other, std::int64_t offset, bool losesUpdate)
    {
        const auto [found, isNew] = conflicts.try_emplace({one.access->site, other.access->site});
        if (!isNew && (!losesUpdate || found->second.losesUpdate))
            return;
        const AccessSite& site = m_log.sites[one.access->site];
        found->second = {{HazardKind::Race, site.place, site.buffer, site.space, site.kind,
                          m_log.groups[one.group].items[one.access->item].globalId, offset, site.bufferBytes,
                          m_log.sites[other.access->site].place},
                         losesUpdate,
                         {one.group, other.group}};
    }

    const TraceLog& m_log;
};

} // namespace

std::vector<Conflict> findConflicts(const TraceLog& log)
{
    ConflictFinder finder(log);
    std::array<ByteHistory, chunkBytes> bytes;
    std::uint64_t chunk = ~std::uint64_t{0};
    for (const ChunkTouch& touch : touchesOf(log)) {
        if (std::exchange(chunk, touch.chunk) != touch.chunk)
            bytes = {};
        const LoggedAccess& access = log.groups[touch.group].accesses[touch.access];
        const Toucher toucher{&access, touch.group};
        const auto start = static_cast<std::int64_t>(chunk & ((std::uint64_t{1} << 36) - 1)) * chunkBytes;
        const std::int64_t end = std::min(start + chunkBytes, access.offset + access.bytes);
        for (std::int64_t offset = std::max(start, access.offset); offset < end; ++offset) {
            ByteHistory& byte = bytes[static_cast<std::size_t>(offset - start)];
            if (finder.kindOf(toucher) == AccessKind::Load)
                finder.read(byte, toucher, offset);
            else if ((access.changed >> (offset - access.offset) % 64 & 1) != 0)
                finder.change(byte, toucher, offset);
        }
    }
    std::vector<Conflict> conflicts;
    for (auto& [sites, conflict] : finder.conflicts)
        conflicts.push_back(std::move(conflict));
    return conflicts;
}

} // namespace ndtune
