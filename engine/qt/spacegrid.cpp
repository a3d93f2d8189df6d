#include "engine/qt/spacegrid.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ndtune {
namespace {

int placeOfAxis(const RunIndex& index, const std::string& name)
{
    const auto found = std::ranges::find(index.axes(), name, &Axis::name);
    return found == index.axes().end() ? -1 : static_cast<int>(found - index.axes().begin());
}

int coordinateOf(const RunIndex& index, std::size_t axis, const Value& value)
{
    Configuration holder;
    setValueOn(holder, index.axes()[axis].name, value);
    return index.coordinate(holder, axis);
}

const Configuration& leader(const RunIndex& index)
{
    const auto winner = index.winner();
    return winner ? index.trial(*winner).configuration : index.baseline();
}

/// Non-uniform groups or padding allow every size along an axis. The few that a search tries would be lost among them.
bool isThinned(const RunIndex& index, const Axis& axis, const MapProjection& projection)
{
    constexpr std::size_t mostValues = 64;
    return axis.localDimension() && axis.values.size() > mostValues && index.info().mode == Mode::Auto &&
           !projection.everySize && !projection.onlyPowersOfTwo;
}

std::vector<bool> triedValues(const RunIndex& index, std::size_t axis)
{
    std::vector<bool> tried(index.axes()[axis].values.size());
    for (std::size_t trial = 0; trial < index.size(); ++trial) {
        if (const int at = index.coordinate(trial, axis); at != RunIndex::absent)
            tried[static_cast<std::size_t>(at)] = true;
    }
    return tried;
}

} // namespace

MapProjection defaultProjection(const RunIndex& index)
{
    std::vector<const Axis*> axes;
    for (const Axis& axis : index.axes())
        axes.push_back(&axis);
    std::ranges::stable_sort(axes, std::greater(), [](const Axis* axis) {
        const bool plane = axis->localDimension().value_or(2) < 2 && axis->values.size() > 2;
        return plane ? Space::maxPoints : varies(*axis) ? axis->values.size() : 0;
    });
    return {.x = axes.empty() ? "" : axes[0]->name, .y = axes.size() < 2 || !varies(*axes[1]) ? "" : axes[1]->name};
}

template <typename Coordinate>
std::optional<GridCell> SpaceGrid::project(Coordinate coordinate) const
{
    if (m_width == 0)
        return std::nullopt;
    for (const auto& [axis, wanted] : m_fixed) {
        if (coordinate(axis) != wanted)
            return std::nullopt;
    }
    const auto placed = [&](int axis, const std::vector<int>& places) {
        const int at = coordinate(static_cast<std::size_t>(axis));
        return at == RunIndex::absent ? -1 : places[static_cast<std::size_t>(at)];
    };
    const GridCell cell{placed(m_xAxis, m_columnOf), m_yAxis < 0 ? 0 : placed(m_yAxis, m_rowOf)};
    return contains(cell) ? std::optional(cell) : std::nullopt;
}

void SpaceGrid::layOut(const RunIndex& index, const MapProjection& projection)
{
    *this = {};
    m_projection = projection;
    m_xAxis = placeOfAxis(index, projection.x);
    m_yAxis = projection.y == projection.x ? -1 : placeOfAxis(index, projection.y);
    if (m_xAxis < 0)
        return;
    // A slice at one value of a local size cannot hold the driver's choice.
    const bool isSlice = std::ranges::any_of(projection.fixed, [](const auto& fixed) {
        return localDimension(fixed.first) && toNumber(fixed.second) != 0.0;
    });
    const auto choose = [&](int place, std::vector<Value>& values, std::vector<int>& places) {
        const Axis& axis = index.axes()[static_cast<std::size_t>(place)];
        std::vector<bool> shown(axis.values.size(), !projection.onlyPowersOfTwo || !axis.localDimension());
        if (isThinned(index, axis, projection))
            shown = m_thinned.emplace_back(place, triedValues(index, static_cast<std::size_t>(place))).second;
        for (const Value& value : axis.values) {
            const bool wanted =
                shown[places.size()] || std::popcount(static_cast<std::uint64_t>(toNumber(value).value_or(0))) <= 1 ||
                value == valueOn(leader(index), axis.name) || value == valueOn(index.baseline(), axis.name);
            const bool kept = wanted && !(isSlice && axis.localDimension() && toNumber(value) == 0.0);
            places.push_back(kept ? static_cast<int>(values.size()) : -1);
            if (kept)
                values.push_back(value);
        }
    };
    choose(m_xAxis, m_columns, m_columnOf);
    if (m_yAxis < 0)
        m_rows = {std::string()};
    else
        choose(m_yAxis, m_rows, m_rowOf);
    const std::size_t cells = m_columns.size() * m_rows.size();
    if (cells == 0 || cells > maxCells)
        return;
    m_width = static_cast<int>(m_columns.size());
    m_height = static_cast<int>(m_rows.size());
    m_trials.assign(cells, noTrial);
    for (const auto& [name, value] : projection.fixed) {
        if (const int axis = placeOfAxis(index, name); axis >= 0 && axis != m_xAxis && axis != m_yAxis)
            m_fixed.emplace_back(axis, coordinateOf(index, static_cast<std::size_t>(axis), value));
    }
    placeCandidates(index);
}

void SpaceGrid::placeCandidates(const RunIndex& index)
{
    m_candidates.assign(m_trials.size(), 0);
    m_example.assign(m_trials.size(), 0);
    m_leader = leader(index);
    // The index's axes begin with the space's, but may have more values.
    const Space& space = *index.info().space;
    std::vector<std::vector<int>> widened(space.axes().size());
    std::vector<int> leading;
    for (std::size_t axis = 0; axis < widened.size(); ++axis) {
        for (const Value& value : space.axes()[axis].values)
            widened[axis].push_back(coordinateOf(index, axis, value));
        leading.push_back(index.coordinate(m_leader, axis));
    }
    std::vector<int> nearest(m_trials.size());
    for (std::size_t point = 0; point < space.size(); ++point) {
        const auto indices = space.indices(point);
        const auto cell = project(
            [&](std::size_t axis) { return axis < widened.size() ? widened[axis][indices[axis]] : RunIndex::absent; });
        if (!cell)
            continue;
        int distance = 0;
        for (std::size_t axis = 0; axis < widened.size(); ++axis)
            distance += std::abs(widened[axis][indices[axis]] - leading[axis]);
        const std::size_t at = offset(*cell);
        m_hidesAxes = m_hidesAxes || m_candidates[at] > 0;
        if (m_candidates[at]++ == 0 || distance < nearest[at]) {
            nearest[at] = distance;
            m_example[at] = static_cast<std::uint32_t>(point);
        }
    }
    // The baseline may always be launched, even from outside the space.
    if (const auto cell = cellOf(index, index.baseline()); cell && candidatesAt(*cell) == 0) {
        m_candidates[offset(*cell)] = 1;
        m_example[offset(*cell)] = static_cast<std::uint32_t>(space.size());
    }
}

bool SpaceGrid::lacksTriedValue(const RunIndex& index) const
{
    return std::ranges::any_of(m_thinned,
                               [&](const auto& each) { return triedValues(index, each.first) != each.second; });
}

void SpaceGrid::fill(const RunIndex& index)
{
    // This walks the whole space, so it waits for the end of a search, in which the leader changes often.
    if (m_hidesAxes && index.run().result && leader(index) != m_leader)
        placeCandidates(index);
    while (m_offsets.size() < index.size()) {
        const auto cell = cellOfTrial(index, m_offsets.size());
        m_offsets.push_back(cell ? static_cast<int>(offset(*cell)) : -1);
    }
    std::ranges::fill(m_trials, noTrial);
    for (std::size_t trial = 0; trial < index.size(); ++trial) {
        if (m_offsets[trial] < 0)
            continue;
        int& held = m_trials[static_cast<std::size_t>(m_offsets[trial])];
        const double heldMs = held == noTrial ? 0 : index.workingMs(static_cast<std::size_t>(held));
        if (held == noTrial || (index.works(trial) && (heldMs == 0 || index.workingMs(trial) < heldMs)))
            held = static_cast<int>(trial);
    }
    // The winner's marker must select the winner, although a luckier sample may share its cell.
    if (const auto winner = index.winner()) {
        if (const auto cell = cellOfTrial(index, *winner))
            m_trials[offset(*cell)] = static_cast<int>(*winner);
    }
}

std::optional<GridCell> SpaceGrid::cellOf(const RunIndex& index, const Configuration& configuration) const
{
    return project([&](std::size_t axis) { return index.coordinate(configuration, axis); });
}

std::optional<GridCell> SpaceGrid::cellOfTrial(const RunIndex& index, std::size_t trial) const
{
    return project([&](std::size_t axis) { return index.coordinate(trial, axis); });
}

std::optional<std::size_t> SpaceGrid::pointAt(const RunIndex& index, GridCell cell) const
{
    if (trialAt(cell) != noTrial)
        return index.info().space->find(index.trial(static_cast<std::size_t>(trialAt(cell))).configuration);
    return candidatesAt(cell) > 0 ? std::optional<std::size_t>(m_example[offset(cell)]) : std::nullopt;
}

std::vector<GridCell> SpaceGrid::untriedCells() const
{
    std::vector<GridCell> cells;
    for (int y = 0; y < m_height; ++y) {
        for (int x = 0; x < m_width; ++x) {
            if (trialAt({x, y}) == noTrial && candidatesAt({x, y}) > 0)
                cells.push_back({x, y});
        }
    }
    return cells;
}

std::size_t SpaceGrid::untriedCount() const
{
    std::size_t count = 0;
    for (std::size_t at = 0; at < m_trials.size(); ++at)
        count += m_trials[at] == noTrial && m_candidates[at] > 0;
    return count;
}

Configuration SpaceGrid::configurationAt(const RunIndex& index, GridCell cell) const
{
    if (trialAt(cell) != noTrial)
        return index.trial(static_cast<std::size_t>(trialAt(cell))).configuration;
    if (candidatesAt(cell) > 0) {
        const std::size_t point = m_example[offset(cell)];
        return point < index.info().space->size() ? index.info().space->configuration(point) : index.baseline();
    }
    Configuration configuration = index.baseline();
    const bool sized = localDimension(m_projection.x) || localDimension(m_projection.y);
    if (sized && configuration.lws == driverChoice)
        configuration.lws = {1, 1, 1};
    for (const auto& [name, value] : m_projection.fixed)
        setValueOn(configuration, name, value);
    setValueOn(configuration, m_projection.x, m_columns[static_cast<std::size_t>(cell.x)]);
    if (m_yAxis >= 0)
        setValueOn(configuration, m_projection.y, m_rows[static_cast<std::size_t>(cell.y)]);
    return configuration;
}

std::vector<Configuration> SpaceGrid::configurationsIn(const RunIndex& index, GridCell first, GridCell last) const
{
    std::vector<Configuration> configurations;
    for (int y = std::min(first.y, last.y); y <= std::max(first.y, last.y); ++y) {
        for (int x = std::min(first.x, last.x); x <= std::max(first.x, last.x); ++x) {
            if (contains({x, y}) && (trialAt({x, y}) != noTrial || candidatesAt({x, y}) > 0))
                configurations.push_back(configurationAt(index, {x, y}));
        }
    }
    return configurations;
}

} // namespace ndtune
