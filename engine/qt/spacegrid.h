#pragma once

#include "engine/qt/runindex.h"

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ndtune {

/// Which two axes of a run are shown, and what is done with the rest.
struct MapProjection {
    std::string x;
    std::string y;                      ///< empty for a single row
    std::map<std::string, Value> fixed; ///< an axis that is not here shows its best
    bool onlyPowersOfTwo = false;       ///< of the local sizes, beside the winner's and the baseline's
    /// Otherwise a long axis of local sizes that `auto` searches has only the powers of two and what was tried.
    bool everySize = false;

    bool operator==(const MapProjection&) const = default;
};

/// The two axes with the most values, local sizes first.
MapProjection defaultProjection(const RunIndex& index);

struct GridCell {
    int x = 0;
    int y = 0;

    bool operator==(const GridCell&) const = default;
};

/// A run's space flattened onto two axes: the content of the heat map.
class SpaceGrid {
public:
    static constexpr std::size_t maxCells = 4'000'000;
    static constexpr int noTrial = -1;

    /// Lays the grid out for a run's present axes. It is empty where it would have more than `maxCells`.
    void layOut(const RunIndex& index, const MapProjection& projection);
    /// Whether a new trial has a value that was left out as untried, so that the grid must be laid out again.
    bool lacksTriedValue(const RunIndex& index) const;
    /// Gives each cell its fastest working trial, or else a failed one.
    void fill(const RunIndex& index);

    int width() const { return m_width; }
    int height() const { return m_height; }
    bool contains(GridCell cell) const { return cell.x >= 0 && cell.x < m_width && cell.y >= 0 && cell.y < m_height; }
    const std::vector<Value>& columns() const { return m_columns; }
    const std::vector<Value>& rows() const { return m_rows; }
    int trialAt(GridCell cell) const { return m_trials[offset(cell)]; }
    std::size_t candidatesAt(GridCell cell) const { return m_candidates[offset(cell)]; }

    /// The point of the space that a cell stands for.
    std::optional<std::size_t> pointAt(const RunIndex& index, GridCell cell) const;
    /// Those with a candidate and no trial.
    std::vector<GridCell> untriedCells() const;
    std::size_t untriedCount() const;
    /// Whether several candidates share a cell.
    bool hidesAxes() const { return m_hidesAxes; }

    /// Absent where a fixed axis hides the configuration.
    std::optional<GridCell> cellOf(const RunIndex& index, const Configuration& configuration) const;
    std::optional<GridCell> cellOfTrial(const RunIndex& index, std::size_t trial) const;

    /// What a cell stands for: its trial; else its legal candidate nearest the winner; else the illegal one there.
    Configuration configurationAt(const RunIndex& index, GridCell cell) const;
    /// One for each legal or tried cell of the rectangle with these corners.
    std::vector<Configuration> configurationsIn(const RunIndex& index, GridCell first, GridCell last) const;

private:
    std::size_t offset(GridCell cell) const
    {
        return static_cast<std::size_t>(std::ptrdiff_t{cell.y} * m_width + cell.x);
    }
    /// Counts each cell's candidates, and notes the one nearest the winner.
    void placeCandidates(const RunIndex& index);
    template <typename Coordinate>
    std::optional<GridCell> project(Coordinate coordinate) const;

    MapProjection m_projection;
    int m_xAxis = -1;
    int m_yAxis = -1;
    bool m_hidesAxes = false;
    std::vector<std::pair<std::size_t, std::vector<bool>>> m_thinned; ///< an axis, and which of its values were tried
    int m_width = 0;
    int m_height = 0;
    std::vector<Value> m_columns;
    std::vector<Value> m_rows;
    std::vector<int> m_columnOf; ///< for each value of the axis; -1 where it is left out
    std::vector<int> m_rowOf;
    std::vector<std::pair<std::size_t, int>> m_fixed; ///< an axis and a coordinate
    std::vector<int> m_offsets;                       ///< of each trial's cell, or -1 where it is hidden
    std::vector<int> m_trials;
    std::vector<std::uint32_t> m_candidates;
    std::vector<std::uint32_t> m_example; ///< a point of the space, where the cell has candidates
    Configuration m_leader;               ///< that the examples are nearest to
};

} // namespace ndtune
