#include "engine/analyser/tracewarp.h"

#include <algorithm>
#include <numeric>

namespace ndtune {

namespace {

void replayRequests(std::vector<LaneLog>& lanes, const std::vector<std::size_t>& active,
                    const std::vector<std::uint32_t>& visits, const RequestHandler& onRequest)
{
    const auto next = [&](std::size_t lane) {
        const auto& accesses = lanes[lane].accesses;
        return !accesses.empty() && accesses.front()->visit == visits[lane] ? accesses.front() : nullptr;
    };
    std::vector<std::int64_t> offsets;
    for (const std::size_t leader : active) {
        while (const LoggedAccess* first = next(leader)) {
            offsets.assign(lanes.size(), idleLane);
            for (const std::size_t lane : active) {
                if (const LoggedAccess* access = next(lane); access != nullptr && access->site == first->site) {
                    offsets[lane] = access->offset;
                    lanes[lane].accesses = lanes[lane].accesses.subspan(1);
                }
            }
            onRequest(first->site, offsets);
        }
    }
}

} // namespace

double LaneTime::waitingShare() const
{
    return all > 0 ? std::accumulate(waiting.begin(), waiting.end(), 0.0) / all : 0;
}

void replayWarp(std::vector<LaneLog> lanes, const KernelCode& code, double weight, LaneTime& time,
                const RequestHandler& onRequest)
{
    constexpr std::uint32_t none = ~std::uint32_t{0};
    time.waiting.resize(code.blocks.size());
    std::vector<std::uint32_t> visits(lanes.size());
    std::vector<std::uint32_t> partedAt(lanes.size());
    std::vector<std::size_t> active;
    const auto nextBlock = [&](std::size_t lane) {
        return visits[lane] < lanes[lane].path.size() ? lanes[lane].path[visits[lane]] : none;
    };
    for (;;) {
        std::uint32_t block = none;
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            if (nextBlock(lane) == none && lanes[lane].endsEarly)
                return;
            block = std::min(block, nextBlock(lane));
        }
        if (block == none)
            return;
        const double cost = code.blocks[block].work.instructions * weight;
        active.clear();
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            time.all += cost;
            if (nextBlock(lane) == block)
                active.push_back(lane);
            else
                time.waiting[partedAt[lane]] += cost;
        }
        replayRequests(lanes, active, visits, onRequest);
        for (const std::size_t lane : active)
            ++visits[lane];
        if (std::ranges::any_of(active, [&](std::size_t lane) { return nextBlock(lane) != nextBlock(active[0]); })) {
            for (const std::size_t lane : active)
                partedAt[lane] = block;
        }
    }
}

std::vector<std::vector<const LoggedAccess*>> accessesByItem(const GroupLog& group)
{
    std::vector<std::vector<const LoggedAccess*>> accesses(group.items.size());
    for (const LoggedAccess& access : group.accesses)
        accesses[access.item].push_back(&access);
    return accesses;
}

} // namespace ndtune
