#include "engine/base/format.h"
#include "engine/explain/causes.h"

#include <algorithm>

namespace ndtune {

namespace {

class LaunchCauses {
public:
    explicit LaunchCauses(const Evidence& evidence)
        : m_evidence(evidence), m_device(evidence.explanation.device), m_kernel(evidence.explanation.kernel),
          m_shape(evidence.workload.shape), m_profile(*evidence.workload.profile)
    {
    }

    std::vector<Cause> all()
    {
        addDivergence();
        addSpills();
        addSmallGroups();
        addIdleLanes();
        addOccupancy();
        addTail();
        return std::move(m_causes);
    }

private:
    /// Returns the workload to take the cause out of.
    Workload& add(FindingKind kind, const std::string& text)
    {
        return m_causes.emplace_back(Cause{{kind, m_profile.kernelPlace, text}, m_evidence.workload}).without;
    }

    /// The advice ends with the model's best size, where that follows it.
    Workload& addAboutSize(FindingKind kind, const std::string& text, bool betterSizeFollows)
    {
        const auto size = betterSizeFollows ? m_evidence.betterSize : std::nullopt;
        Workload& without = add(kind, text + (size ? formatText(", such as {}.", toString(*size)) : "."));
        m_causes.back().finding.lws = size;
        return without;
    }

    std::uint64_t betterItems() const { return volume(m_evidence.betterSize.value_or(m_shape.lws)); }

    void addDivergence()
    {
        const double share = m_evidence.workload.divergence;
        if (share < 0.1)
            return;
        add(FindingKind::Divergence,
            formatText(
                "Line {} sends neighbouring work-items down different paths, so {:.0f}% of a {}'s lanes wait for "
                "the others. Arrange the work so that {} neighbours take the same branch and loop equally often.",
                m_profile.divergence.place.line, 100 * share, m_device.isCpu() ? "vector" : "warp",
                m_device.warp.lanes))
            .divergence = 0;
        m_causes.back().finding.place = m_profile.divergence.place;
    }

    void addSpills()
    {
        if (m_kernel.spilledBytes == 0)
            return;
        add(FindingKind::Spills,
            formatText("The kernel on line {} has more values than registers, and spills {} for each work-item. Give a "
                       "work-item fewer outputs, or unroll less.",
                       m_profile.kernelPlace.line, distanceText(static_cast<std::int64_t>(m_kernel.spilledBytes))))
            .spilledBytes = 0;
    }

    void addSmallGroups()
    {
        const std::uint64_t items = volume(m_shape.lws);
        const bool isGeneric = m_device.kind == DeviceModel::Kind::GenericGpu;
        const bool canGrow = items < 256;
        if (m_shape.groupsPerUnit < 2 * m_shape.residentGroups && !isGeneric)
            return;
        const std::string text = formatText(
            "Starting {:.0f} groups of {} work-item{} takes {}, and each has little to do. {}", m_shape.groups, items,
            items == 1 ? "" : "s",
            isGeneric ? "much of the time" : "about " + formatMilliseconds(m_shape.groups * m_device.peaks.groupMs),
            canGrow ? "Use larger groups" : "Give each work-item several elements");
        Workload& without = addAboutSize(FindingKind::SmallGroups, text, canGrow && betterItems() > items);
        without.shape.groups /= std::max(2.0, 256 / static_cast<double>(items));
        if (!canGrow)
            m_causes.back().finding.rewrite = m_shape.gws[1] > 1 ? "coarsen=1,4,1" : "coarsen=4,1,1";
    }

    void addIdleLanes()
    {
        if (m_shape.idleLanes < 0.1)
            return;
        const std::uint32_t lanes = m_device.warp.lanes;
        const std::string text =
            m_device.isCpu()
                ? formatText(
                      "A group's rows of {} leave {:.0f}% of the {} lanes of a vector idle. Make x a multiple of {}",
                      m_shape.lws[0], 100 * m_shape.idleLanes, lanes, lanes)
                : formatText(
                      "Groups of {} leave {:.0f}% of the lanes of their warps idle. Use a multiple of {} work-items",
                      volume(m_shape.lws), 100 * m_shape.idleLanes, lanes);
        const Size3 better = m_evidence.betterSize.value_or(m_shape.lws);
        Workload& without =
            addAboutSize(FindingKind::IdleLanes, text, (m_device.isCpu() ? better[0] : volume(better)) % lanes == 0);
        // Whole warps are also fewer warps, in fewer groups where a group was less than one.
        const double busy = 1 - m_shape.idleLanes;
        without.shape.idleLanes = 0;
        without.shape.waves *= busy;
        without.shape.groups *= volume(m_shape.lws) < lanes ? busy : 1;
        for (RequestCounts& counts : without.counts) {
            if (counts.lines < 2 * counts.requests)
                counts.lines *= busy;
        }
    }

    void addOccupancy()
    {
        if (m_shape.occupancy == 0 || m_shape.occupancy > 0.7 ||
            (m_shape.waves < 1 && m_device.kind == DeviceModel::Kind::Gpu))
            return;
        std::string cause =
            formatText("a unit has room for only {:.0f} such groups. Choose another size", m_shape.residentGroups);
        if (m_shape.limit == OccupancyLimit::GroupSlots)
            cause = formatText("a unit holds at most {} groups. Use larger groups", m_device.groupsPerUnit);
        else if (m_shape.limit == OccupancyLimit::LocalMemory)
            cause = formatText("each group takes {} of local memory. Use less of it, or share it among more work-items",
                               distanceText(static_cast<std::int64_t>(m_shape.localBytes)));
        else if (m_shape.limit == OccupancyLimit::Registers)
            cause = formatText(
                "of the kernel's {}registers. Give a work-item less to hold, or use a size that fits more often",
                m_kernel.registers != 0 ? formatText("{} ", m_kernel.registers) : "");
        addAboutSize(FindingKind::LowOccupancy,
                     formatText("Occupancy is {:.0f}%, too little to hide the wait for memory, because {}",
                                100 * m_shape.occupancy, cause),
                     m_shape.limit != OccupancyLimit::LocalMemory)
            .shape.waves *= m_shape.occupancy;
    }

    void addTail()
    {
        const char* units = m_device.isCpu() ? "cores" : "compute units";
        const double slots = static_cast<double>(m_device.units * m_device.warpsPerUnit * m_device.warp.lanes);
        if (m_shape.tail >= 0.1 && volume(m_shape.lws) > m_device.warp.lanes) {
            addAboutSize(
                FindingKind::FewGroups,
                formatText("The launch has {:.0f} group{} for {} {}, which then stand idle for {:.0f}% of the time. "
                           "Use smaller groups",
                           m_shape.groups, m_shape.groups == 1 ? "" : "s", m_device.units, units, 100 * m_shape.tail),
                betterItems() < volume(m_shape.lws))
                .shape.tail = 0;
        }
        if (const double items = m_evidence.workload.items;
            m_device.kind == DeviceModel::Kind::Gpu && items < slots / 4) {
            Workload& without =
                add(FindingKind::FewWorkItems,
                    formatText(
                        "The launch has {:.0f} work-item{}. That fills {:.2g}% of the device, too little to hide the "
                        "wait for memory. Split the work of the kernel on line {} among more of them.",
                        items, items == 1 ? "" : "s", 100 * items / slots, m_profile.kernelPlace.line));
            without.itemShare = items / slots;
            without.shape.tail = 0;
        }
    }

    const Evidence& m_evidence;
    const DeviceModel& m_device;
    const KernelInfo& m_kernel;
    const LaunchShape& m_shape;
    const TraceProfile& m_profile;
    std::vector<Cause> m_causes;
};

} // namespace

std::vector<Cause> launchCauses(const Evidence& evidence)
{
    return LaunchCauses(evidence).all();
}

} // namespace ndtune
