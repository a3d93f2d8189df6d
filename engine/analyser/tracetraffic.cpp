#include "engine/analyser/tracetraffic.h"

#include "engine/analysis/tracecounts.h"

#include <algorithm>
#include <map>

namespace ndtune {

namespace {

class TrafficCounter {
public:
    void add(const LoggedAccess& access, double itemWeight)
    {
        const bool isFirst = m_traffic.accesses++ == 0;
        m_traffic.begin = isFirst ? access.offset : std::min(m_traffic.begin, access.offset);
        m_traffic.end = std::max(isFirst ? idleLane : m_traffic.end, access.offset + access.bytes);
        if (!access.inBounds)
            return;
        m_all.add(access.offset, access.bytes);
        m_group.add(access.offset, access.bytes);
        m_tracedBytes += access.bytes;
        m_wholeBytes += access.bytes * itemWeight;
    }

    void endGroup(const GroupLog& group)
    {
        // A group that was cut short is taken to go on as it began.
        const double scale = std::max(1.0, m_wholeBytes / std::max(m_tracedBytes, 1.0));
        m_traffic.launchBytes += static_cast<double>(m_group.units(1)) * scale * group.weight;
        m_group.clear();
        m_tracedBytes = m_wholeBytes = 0;
    }

    Traffic result(std::uint64_t bufferBytes, bool isWholeLaunch)
    {
        m_traffic.bytes = m_all.units(1);
        // Groups share what they read, so their sum is cut to the range that they span.
        const auto span = static_cast<double>(std::min(m_traffic.end, static_cast<std::int64_t>(bufferBytes)) -
                                              std::max<std::int64_t>(m_traffic.begin, 0));
        const auto traced = static_cast<double>(m_traffic.bytes);
        m_traffic.launchBytes = isWholeLaunch ? traced : std::max(traced, std::min(m_traffic.launchBytes, span));
        return m_traffic;
    }

private:
    Traffic m_traffic;
    Footprint m_all;
    Footprint m_group;
    double m_tracedBytes = 0;
    double m_wholeBytes = 0;
};

struct BufferCounters {
    TrafficCounter read;
    TrafficCounter written;
    std::uint64_t unchangedWrites = 0;
    std::uint64_t repeatedWrites = 0;
    std::uint64_t notFiniteWrites = 0;
};

} // namespace

void countTraffic(const TraceLog& log, const TraceRequest& request, Trace& trace)
{
    std::map<std::size_t, BufferCounters> buffers;
    for (const TracedArgument& argument : request.launch.arguments) {
        if (argument.kind == TracedArgument::Kind::Memory)
            buffers[argument.number];
    }
    double items = 0;
    double writers = 0;
    for (const GroupLog& group : log.groups) {
        std::vector<bool> wrote(group.items.size());
        for (const LoggedAccess& access : group.accesses) {
            const auto& memory = log.targets[access.site].memory;
            if (!memory)
                continue;
            BufferCounters& counters = buffers[*memory];
            const AccessKind kind = log.sites[access.site].kind;
            if (kind != AccessKind::Store)
                counters.read.add(access, group.items[access.item].weight);
            if (kind == AccessKind::Load)
                continue;
            counters.written.add(access, group.items[access.item].weight);
            counters.unchangedWrites += access.inBounds && access.changed == 0 ? 1 : 0;
            counters.repeatedWrites += access.repeatsLastStore ? 1 : 0;
            counters.notFiniteWrites += access.storesNotFinite ? 1 : 0;
            wrote[access.item] = true;
        }
        for (auto& [index, counters] : buffers) {
            counters.read.endGroup(group);
            counters.written.endGroup(group);
        }
        for (std::size_t index = 0; index < group.items.size(); ++index) {
            const double weight = group.weight * group.items[index].weight;
            items += weight;
            writers += wrote[index] ? weight : 0;
            trace.writingItems += wrote[index] ? 1 : 0;
            trace.finishedItems += group.items[index].finished ? 1 : 0;
        }
        trace.cutShort = trace.cutShort || group.cutShort;
    }
    trace.tracedGroups = log.groups.size();
    trace.writingShare = writers / items;
    for (auto& [index, counters] : buffers) {
        const TracedMemory& memory = request.memory[index];
        trace.buffers.push_back({memory.name, memory.bytes, counters.read.result(memory.bytes, trace.isWholeLaunch()),
                                 counters.written.result(memory.bytes, trace.isWholeLaunch()), counters.unchangedWrites,
                                 counters.repeatedWrites, counters.notFiniteWrites});
    }
}

} // namespace ndtune
