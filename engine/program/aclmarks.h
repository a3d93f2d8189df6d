#pragma once

#include "engine/base/size3.h"
#include "engine/table/row.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// A launch as the driver got it while the program had the table as it is.
struct SeenLaunch {
    std::string kernel;
    Size3 gws{1, 1, 1};
    Size3 lws = driverChoice;
    bool nonUniformGroups = false;  ///< a size that does not divide the global size would launch
    std::uint64_t maxGroupSize = 0; ///< 0 where unknown
};

/// Tells which row each launch takes its size from. A key never reaches OpenCL, so the table carries the signal: each
/// row gets a size of our choosing, its mark, and the sizes that the program then launches rule rows out.
class RowFinder {
public:
    RowFinder(std::vector<Row> rows, const std::vector<SeenLaunch>& launches);

    /// Whether each launch is down to one row, or to none.
    bool isDone() const;

    /// A size for each row. They tell the remaining rows apart as far as one run can, and test again what is known.
    std::vector<Size3> nextMarks() const;

    /// `seen` has each launch's local size in a run with those marks, or nothing for a launch that the run lacked.
    void observe(const std::vector<Size3>& marks, const std::vector<std::optional<Size3>>& seen);

    /// For each launch, its row where that is known.
    std::vector<std::optional<std::size_t>> rowsOfLaunches() const;
    /// Launches whose sizes fit neither one row nor a size of the program's own.
    std::size_t contradictions() const { return m_contradictions; }
    /// Launches that some run lacked before their row was known.
    std::size_t lost() const { return m_lost; }

private:
    /// Launches that nothing has told apart yet.
    struct Group {
        SeenLaunch launch;
        Size3 lastSeen{};
        std::vector<std::size_t> members;
        std::vector<std::uint32_t> rows; ///< that they may have
        bool mayHaveNoRow = true;

        std::size_t choices() const { return rows.size() + mayHaveNoRow; }
    };
    /// A row's place in a group, with how likely it is to be that group's.
    struct Claim {
        std::size_t group = 0;
        double weight = 0;
    };
    /// For each group, the weight of the rows that would give each local size.
    using Crowding = std::vector<std::map<Size3, double>>;

    std::vector<std::vector<Claim>> claimsOfRows() const;
    /// Nothing where the driver would refuse one of the launches.
    std::optional<double> costOf(const Size3& mark, const std::vector<Claim>& claims, const Crowding& crowding) const;

    std::vector<Row> m_rows;
    std::size_t m_launchCount;
    std::vector<Group> m_groups;
    std::size_t m_contradictions = 0;
    std::size_t m_lost = 0;
};

} // namespace ndtune
