#include "engine/search/features.h"

#include "engine/search/effort.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ndtune {

namespace {

double speedAfter(const GroupPhysics::Losses& losses)
{
    double lost = 0;
    for (const auto& loss : losses)
        lost += loss.amount * loss.usual;
    return std::exp(-lost);
}

/// Scaled to run from 0 to 1.
std::vector<float> normalised(const std::vector<double>& values)
{
    const auto [low, high] = std::ranges::minmax(values);
    std::vector<float> result;
    for (const double value : values)
        result.push_back(high > low ? static_cast<float>((value - low) / (high - low)) : 0);
    return result;
}

Hyperparameter weightForLength(double length, double priorStdDev)
{
    return {1 / (length * length), priorStdDev};
}

} // namespace

Features::Features(const RunInfo& info) : m_space(*info.space), m_physics(info), m_hasParameters(hasParameters(m_space))
{
    for (std::size_t axis = 0; axis < m_space.axes().size(); ++axis) {
        const auto& [name, values] = m_space.axes()[axis];
        if (const auto dimension = localDimension(name)) {
            if (values.size() > 1)
                m_localAxes.at(*dimension) = axis;
        } else if (values.size() > 1) {
            addAxis(axis);
        }
    }
    // What a configuration asks of registers and local memory tends to follow the product of its sizes.
    if (!m_doublings.empty())
        m_covariance.dimensions.push_back({weightForLength(8.0, 1.5)});
    if (hasLocalSize()) {
        // In doublings of x, y, z and the volume; then the share of lanes in use, and how well rows fit them.
        for (const double length : {3.0, 5.0, 5.0, 2.5, 1.0, 8.0})
            m_covariance.dimensions.push_back({weightForLength(length, 1.0)});
    }
    if (m_hasParameters) {
        m_covariance.smooth = {std::pow(0.25, 2), 1.0};
        m_covariance.own = {std::pow(0.03, 2), 1.0};
    } else {
        m_covariance.smooth = {std::pow(0.14, 2), 1.0};
        m_covariance.own = {std::pow(0.02, 2), 0.4};
    }
}

void Features::addAxis(std::size_t axis)
{
    const auto& values = m_space.axes()[axis].values;
    const auto add = [&](std::vector<float> table, double length, bool unordered) {
        m_coordinates.push_back({axis, std::move(table)});
        m_covariance.dimensions.push_back({weightForLength(length, 1.5), unordered});
    };
    std::vector<double> numbers;
    std::vector<float> places;
    for (const Value& value : values) {
        places.push_back(static_cast<float>(places.size()));
        if (const auto number = toNumber(value))
            numbers.push_back(*number);
    }
    if (values.size() == 2 || numbers.size() < values.size()) {
        add(places, 2.5, true);
        return;
    }
    // Sizes act by their ratios. Numbers that reach 0 are more often a choice among methods.
    const bool areSizes = std::ranges::min(numbers) > 0;
    std::vector<double> scale;
    std::vector<double> powersOfTwo;
    for (const double number : numbers) {
        scale.push_back(areSizes ? std::log(number) : static_cast<double>(scale.size()));
        powersOfTwo.push_back(areSizes && std::exp2(std::round(std::log2(number))) == number ? 1 : 0);
    }
    add(normalised(scale), areSizes ? 1.2 : 3.0, false);
    add(places, areSizes ? 5.0 : 2.5, true);
    if (areSizes) {
        m_doublings.push_back({axis, {}});
        for (const double number : numbers)
            m_doublings.back().values.push_back(static_cast<float>(std::log2(number / numbers.front())));
    }
    if (values.size() > 4 && std::ranges::min(powersOfTwo) < std::ranges::max(powersOfTwo)) {
        add(normalised(powersOfTwo), 3.0, false);
        // Powers of two fit warps, cache lines and most problems' sizes.
        m_roundness.push_back({axis, {}});
        for (const double isPower : powersOfTwo)
            m_roundness.back().values.push_back(static_cast<float>(1 - 0.1 * (1 - isPower)));
    }
}

Size3 Features::localSize(std::size_t point) const
{
    Size3 lws{1, 1, 1};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (const auto place = m_localAxes[axis]) {
            const Value& value = m_space.axes()[*place].values[m_space.indices(point)[*place]];
            lws[axis] = static_cast<std::uint64_t>(toNumber(value).value_or(0));
        }
    }
    return volume(lws) == 0 ? m_physics.usualSize() : lws;
}

double Features::expectedSpeed(std::size_t point) const
{
    double speed = hasLocalSize() ? speedAfter(m_physics.losses(localSize(point))) : 1;
    for (const auto& [axis, values] : m_roundness)
        speed *= values[m_space.indices(point)[axis]];
    return speed;
}

ModelPoint Features::describe(std::size_t point) const
{
    ModelPoint described;
    described.place.reserve(m_covariance.dimensions.size());
    for (const auto& [axis, values] : m_coordinates)
        described.place.push_back(values[m_space.indices(point)[axis]]);
    float doublings = 0;
    for (const auto& [axis, values] : m_doublings)
        doublings += values[m_space.indices(point)[axis]];
    if (!m_doublings.empty())
        described.place.push_back(doublings);
    if (!hasLocalSize()) {
        described.trends = {0.5F};
        return described;
    }

    const Size3 lws = localSize(point);
    const auto items = static_cast<float>(volume(lws));
    const auto lanes = static_cast<float>(m_physics.lanes());
    for (const std::uint64_t size : lws)
        described.place.push_back(std::log2(static_cast<float>(size)));
    described.place.push_back(std::log2(items));
    described.place.push_back(items / (std::ceil(items / lanes) * lanes));
    described.place.push_back(static_cast<float>(std::countr_zero(lws[0] | std::bit_ceil(m_physics.lanes()))));

    // The trends let the observations overrule physics: as a whole, and each loss by itself.
    const auto losses = m_physics.losses(lws);
    const double speed = speedAfter(losses);
    described.amplitude = static_cast<float>(0.3 + 0.7 * speed);
    described.trends.reserve(losses.size() + 2);
    described.trends.push_back(static_cast<float>((m_hasParameters ? 0.5 : 0.2) * speed));
    described.trends.push_back(static_cast<float>(0.15 * (1 - speed)));
    for (const auto& loss : losses)
        described.trends.push_back(static_cast<float>(loss.amount * loss.priorStdDev * speed));
    return described;
}

} // namespace ndtune
