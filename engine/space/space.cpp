#include "engine/space/space.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <set>

namespace ndtune {

namespace {

void setValue(Configuration& configuration, const std::string& axisName, const Value& value)
{
    const auto* integer = std::get_if<std::int64_t>(&value);
    if (const auto axis = localDimension(axisName); axis && integer != nullptr)
        configuration.lws[*axis] = static_cast<std::uint64_t>(*integer);
    else if (axisName == batchSizeAxisName && integer != nullptr)
        configuration.wbsm = static_cast<int>(*integer);
    else
        configuration.parameters[axisName] = value;
}

/// Numbers by size, whatever their type, and then words.
bool precedes(const Value& left, const Value& right)
{
    const auto a = toNumber(left);
    const auto b = toNumber(right);
    return a && b && *a != *b ? *a < *b : left < right;
}

std::vector<std::string> axisNames(std::span<const Configuration> configurations, std::vector<std::string> order)
{
    std::vector<std::string> names;
    if (std::ranges::any_of(configurations, [](const auto& each) { return each.lws != driverChoice; }) ||
        configurations.front().parameters.empty())
        names = {localAxisName(0), localAxisName(1), localAxisName(2)};
    if (std::ranges::any_of(configurations, [](const auto& each) { return each.wbsm != 0; }))
        names.emplace_back(batchSizeAxisName);
    const Values& parameters = configurations.front().parameters;
    for (const auto& [name, value] : parameters)
        order.push_back(name);
    for (const auto& name : order) {
        if (parameters.contains(name) && std::ranges::find(names, name) == names.end())
            names.push_back(name);
    }
    return names;
}

} // namespace

std::optional<Value> valueOn(const Configuration& configuration, const std::string& axisName)
{
    if (const auto found = configuration.parameters.find(axisName); found != configuration.parameters.end())
        return found->second;
    if (const auto axis = localDimension(axisName))
        return static_cast<std::int64_t>(configuration.lws[*axis]);
    if (axisName == batchSizeAxisName)
        return std::int64_t{configuration.wbsm};
    return std::nullopt;
}

Space::Space(std::vector<Axis> axes, std::vector<Index> indices)
    : m_axes(std::move(axes)), m_size(m_axes.empty() ? 0 : indices.size() / m_axes.size()),
      m_rows(std::move(indices), m_size)
{
}

Space::Space(std::vector<Axis> axes, std::vector<IndexTable> sizes, IndexTable parameters,
             std::vector<std::uint32_t> sizesOfRow)
    : m_axes(std::move(axes)), m_rows(std::move(parameters)), m_sizes(std::move(sizes)),
      m_sizesOfRow(std::move(sizesOfRow))
{
    m_firstPointOfRow.reserve(m_sizesOfRow.size());
    for (const std::uint32_t table : m_sizesOfRow) {
        m_firstPointOfRow.push_back(static_cast<std::uint32_t>(m_size));
        m_size += m_sizes[table].size();
    }
}

std::vector<Space::Index> Space::indices(std::size_t point) const
{
    std::vector<Index> result(m_axes.size());
    std::size_t row = point;
    if (!m_sizes.empty()) {
        row = static_cast<std::size_t>(std::ranges::upper_bound(m_firstPointOfRow, point) - m_firstPointOfRow.begin()) -
              1;
        std::ranges::copy(m_sizes[m_sizesOfRow[row]][point - m_firstPointOfRow[row]], result.begin());
    }
    std::ranges::copy_backward(m_rows[row], result.end());
    return result;
}

Space Space::of(std::span<const Configuration> configurations, const std::vector<std::string>& parameterOrder)
{
    if (configurations.empty())
        return {};
    std::vector<Axis> axes;
    std::vector<std::vector<Index>> points(configurations.size());
    for (const auto& name : axisNames(configurations, parameterOrder)) {
        std::map<Value, Index, decltype(&precedes)> places(&precedes);
        for (const auto& configuration : configurations) {
            const auto value = valueOn(configuration, name);
            if (!value)
                throw InputError(formatText("the configuration {} lacks {}", toString(configuration), inQuotes(name)));
            places.try_emplace(*value);
        }
        if (places.size() > maxAxisValues)
            throw InputError(formatText("{} has more than the limit of {} values", inQuotes(name), maxAxisValues));
        Axis& axis = axes.emplace_back(Axis{name, {}});
        for (auto& [value, place] : places) {
            place = static_cast<Index>(axis.values.size());
            axis.values.push_back(value);
        }
        for (std::size_t point = 0; point < points.size(); ++point)
            points[point].push_back(places.at(*valueOn(configurations[point], name)));
    }
    std::vector<Index> indices;
    std::set<std::vector<Index>> seen;
    for (const auto& point : points) {
        if (seen.insert(point).second)
            indices.insert(indices.end(), point.begin(), point.end());
    }
    return {std::move(axes), std::move(indices)};
}

Configuration Space::configuration(std::size_t point) const
{
    Configuration configuration;
    const std::vector<Index> places = indices(point);
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
        setValue(configuration, m_axes[axis].name, m_axes[axis].values[places[axis]]);
    return configuration;
}

std::optional<std::size_t> Space::find(std::span<const Index> wanted) const
{
    if (m_sizes.empty())
        return m_rows.find(wanted);
    const auto row = m_rows.find(wanted.last(m_rows.width()));
    const auto size =
        row ? m_sizes[m_sizesOfRow[*row]].find(wanted.first(wanted.size() - m_rows.width())) : std::nullopt;
    return size ? std::optional(m_firstPointOfRow[*row] + *size) : std::nullopt;
}

std::optional<std::size_t> Space::find(const Configuration& wanted) const
{
    std::vector<Index> places;
    for (const auto& axis : m_axes) {
        const auto value = valueOn(wanted, axis.name);
        const auto found = value ? std::ranges::find(axis.values, *value) : axis.values.end();
        if (found == axis.values.end())
            return std::nullopt;
        places.push_back(static_cast<Index>(found - axis.values.begin()));
    }
    const auto point = find(places);
    return point && configuration(*point) == wanted ? point : std::nullopt;
}

void addExclusion(std::vector<Exclusion>& exclusions, const std::string& reason, const Configuration& candidate,
                  std::uint64_t count)
{
    const auto found = std::ranges::find(exclusions, reason, &Exclusion::reason);
    if (found == exclusions.end())
        exclusions.push_back({reason, count, candidate});
    else
        found->count += count;
}

} // namespace ndtune
