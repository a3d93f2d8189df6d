#pragma once

#include "engine/analysis/traceprofile.h"

#include <optional>
#include <vector>

// All that the traced work-items did. Hazards and figures are worked out from it afterwards.

namespace ndtune {

struct LoggedAccess {
    std::uint32_t site = 0;
    std::uint32_t item = 0;  ///< in its group
    std::uint32_t visit = 0; ///< the place of the current block in the item's path
    std::uint32_t phase = 0; ///< the barriers that the group has passed
    std::int64_t offset = 0;
    std::uint32_t bytes = 0;
    bool inBounds = true;
    bool pastRow = false;          ///< within an array of arrays, but beyond the row that it names
    bool unsynchronised = false;   ///< its work-item has passed a barrier without its group, so its data may be wrong
    bool repeatsLastStore = false; ///< of its site, with the same bytes at another place
    bool storesNotFinite = false;  ///< if those are floats
    std::uint64_t changed = 0;     ///< a bit for each byte that a store changes, modulo 64
};

struct ItemLog {
    Size3 globalId{};
    std::vector<std::uint32_t> path; ///< the blocks that it entered
    std::size_t sharedVisits = 0;    ///< how much of the path it had finished when its group stopped
    bool finished = false;
    double weight = 1; ///< how many of its group it stands for in averages
};

struct GroupLog {
    Size3 id{};
    Size3 size{};
    double weight = 1; ///< how many groups of the launch it stands for
    bool cutShort = false;
    std::vector<ItemLog> items;
    std::vector<LoggedAccess> accesses; ///< in the order of execution
    std::vector<Hazard> divergentBarriers;
};

/// Where a site's accesses go.
struct SiteTarget {
    std::uint32_t object = 0;          ///< equal for the sites of one buffer or array
    std::optional<std::size_t> memory; ///< in the request
};

struct TraceLog {
    std::vector<AccessSite> sites;
    std::vector<SiteTarget> targets; ///< by site
    std::vector<GroupLog> groups;
};

} // namespace ndtune
