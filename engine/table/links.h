#pragma once

#include "engine/base/json.h"
#include "engine/table/row.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace ndtune {

/// One distinct launch that takes its local size from a row.
struct RowLaunch {
    std::string kernel;
    Size3 gws{1, 1, 1};
    std::uint64_t count = 0;
    double share = 0;               ///< of the program's device time, from 0 to 1
    std::uint64_t maxGroupSize = 0; ///< the kernel's limit; 0 where unknown
};

/// Which launches of a program each row of a table serves. They are kept in a file beside the table.
struct TableLinks {
    std::string command; ///< quoted for a shell, with {table} where it takes the table
    std::string device;
    double deviceMs = 0;        ///< of one run of the program
    std::uint64_t launches = 0; ///< in that run, with or without a row
    /// By key. A row that the program never uses has no launches, and one that was added since has no entry.
    std::map<std::string, std::vector<RowLaunch>, std::less<>> rows;

    std::string workingFolder; ///< of the command

    /// Null for a row that was not linked.
    const std::vector<RowLaunch>* launchesOf(std::string_view key) const;
    double shareOf(std::string_view key) const;
};

/// False where ACL drops the size. A limit of 0 is unknown.
bool aclLaunches(const Size3& lws, const Size3& gws, std::uint64_t maxGroupSize);

/// Why ACL would launch with the driver's choice in place of this size.
std::optional<std::string> whyAclDrops(const Size3& lws, const RowLaunch& launch);

/// "gemm 64x12x1 (3 times), relu 8x8x1", or "never used".
std::string launchesText(const std::vector<RowLaunch>& launches);

/// Its rows come by falling share.
Json toJson(const TableLinks& links);

/// "TABLE.links.json".
std::string linksPathOf(const std::string& tablePath);

/// Null where the table has no links. Throws InputError.
std::shared_ptr<const TableLinks> readLinks(const std::string& tablePath);
TableLinks parseLinks(std::string_view text, const std::string& name);

/// Throws Error.
void saveLinks(const std::string& tablePath, const TableLinks& links);

} // namespace ndtune
