#include "engine/search/parameterfeatures.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

// Where learning starts: the distance along a coordinate over which speeds differ. Coordinates run from 0 to 1, or
// count doublings. The search's results depend little on these, since a few dozen launches overrule them.
constexpr double choiceLength = 2.5;      ///< between unordered values
constexpr double sizeLength = 1.2;        ///< from a size's least value to its largest
constexpr double numberLength = 3;        ///< likewise for other numbers, and between powers of two and the rest
constexpr double oddSizeLength = 5;       ///< between any two values of a size
constexpr double productLength = 8;       ///< in doublings of the product of all sizes
constexpr double localSizeLength = 3;     ///< in doublings of x, y, z and their product
constexpr double lengthUncertainty = 1.5; ///< the deviation of the logarithm of a length's weight
// The deviations of the speed: its level, what varies smoothly, and what is each configuration's own.
constexpr float levelDeviation = 0.5F;
constexpr double smoothDeviation = 0.25;
constexpr double ownDeviation = 0.03;
/// Powers of two fit warps, cache lines and most problems' sizes, so other values start a little behind.
constexpr float oddSizeSpeed = 0.9F;
/// Most kernels feel about this share of a local size's costs, give or take as much again.
constexpr float usualShareOfCost = 0.15F;
/// A local size that is bound to be slow leaves its parameters this share of their effect.
constexpr float leastAmplitude = 0.3F;

/// Of the costs of memory, only the sectors along x count beforehand.
float speedAfter(const GroupCosts::Amounts& losses)
{
    return std::exp(-losses[GroupCosts::Dispatch] -
                    usualShareOfCost * (2 * losses[GroupCosts::IdleLanes] + losses[GroupCosts::Latency] +
                                        losses[GroupCosts::WarpSectors]));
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

Hyperparameter weightForLength(double length)
{
    return {1 / (length * length), lengthUncertainty};
}

} // namespace

ParameterFeatures::ParameterFeatures(const RunInfo& info) : m_space(*info.space), m_costs(info)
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
        m_covariance.dimensions.push_back({weightForLength(productLength)});
    if (hasLocalSize()) {
        // The last is the share of lanes in use.
        for (const double length : {localSizeLength, localSizeLength, localSizeLength, localSizeLength, 1.0})
            m_covariance.dimensions.push_back({weightForLength(length)});
    }
    m_covariance.smooth = {smoothDeviation * smoothDeviation};
    m_covariance.own = {ownDeviation * ownDeviation};
}

void ParameterFeatures::notice(const Size3& lws, double ms)
{
    m_fastestMs = std::min(m_fastestMs, ms);
    if (volume(lws) > 0)
        m_dispatchScale = std::min(m_dispatchScale, ms / m_costs.of(lws)[GroupCosts::Dispatch]);
}

GroupCosts::Amounts ParameterFeatures::losses(const Size3& lws) const
{
    GroupCosts::Amounts amounts = m_costs.of(lws);
    amounts[GroupCosts::Dispatch] *= static_cast<float>(m_dispatchScale / m_fastestMs);
    for (float& amount : amounts)
        amount = std::log(std::max(amount, 1.0F));
    return amounts;
}

void ParameterFeatures::addAxis(std::size_t axis)
{
    const auto& values = m_space.axes()[axis].values;
    const auto add = [&](std::vector<float> table, double length, bool unordered) {
        m_coordinates.push_back({axis, std::move(table)});
        m_covariance.dimensions.push_back({weightForLength(length), unordered});
    };
    std::vector<double> numbers;
    std::vector<float> places;
    for (const Value& value : values) {
        places.push_back(static_cast<float>(places.size()));
        if (const auto number = toNumber(value))
            numbers.push_back(*number);
    }
    if (values.size() == 2 || numbers.size() < values.size()) {
        add(places, choiceLength, true);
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
    add(normalised(scale), areSizes ? sizeLength : numberLength, false);
    add(places, areSizes ? oddSizeLength : choiceLength, true);
    if (areSizes) {
        m_doublings.push_back({axis, {}});
        for (const double number : numbers)
            m_doublings.back().values.push_back(static_cast<float>(std::log2(number / numbers.front())));
    }
    if (values.size() > 4 && std::ranges::min(powersOfTwo) < std::ranges::max(powersOfTwo)) {
        add(normalised(powersOfTwo), numberLength, false);
        m_roundness.push_back({axis, {}});
        for (const double isPower : powersOfTwo)
            m_roundness.back().values.push_back(isPower > 0 ? 1 : oddSizeSpeed);
    }
}

Size3 ParameterFeatures::localSize(std::span<const Space::Index> indices) const
{
    Size3 lws{1, 1, 1};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (const auto place = m_localAxes[axis]) {
            const Value& value = m_space.axes()[*place].values[indices[*place]];
            lws[axis] = static_cast<std::uint64_t>(toNumber(value).value_or(0));
        }
    }
    return volume(lws) == 0 ? m_costs.usualSize() : lws;
}

double ParameterFeatures::expectedSpeed(std::size_t point) const
{
    const auto indices = m_space.indices(point);
    double speed = hasLocalSize() ? speedAfter(losses(localSize(indices))) : 1;
    for (const auto& [axis, values] : m_roundness)
        speed *= values[indices[axis]];
    return speed;
}

ModelPoint ParameterFeatures::describe(std::size_t point) const
{
    const auto indices = m_space.indices(point);
    ModelPoint described;
    described.place.reserve(m_covariance.dimensions.size());
    for (const auto& [axis, values] : m_coordinates)
        described.place.push_back(values[indices[axis]]);
    float doublings = 0;
    for (const auto& [axis, values] : m_doublings)
        doublings += values[indices[axis]];
    if (!m_doublings.empty())
        described.place.push_back(doublings);
    if (!hasLocalSize()) {
        described.trends = {levelDeviation};
        return described;
    }

    const Size3 lws = localSize(indices);
    for (const std::uint64_t size : {lws[0], lws[1], lws[2], volume(lws)})
        described.place.push_back(std::log2(static_cast<float>(size)));
    described.place.push_back(static_cast<float>(m_costs.laneUse(lws)));

    // The trends let the observations overrule the expected speed: as a whole, and each cost by itself.
    const GroupCosts::Amounts lost = losses(lws);
    const float speed = speedAfter(lost);
    described.amplitude = std::lerp(leastAmplitude, 1.0F, speed);
    described.trends = {levelDeviation * speed, usualShareOfCost * (1 - speed)};
    for (std::size_t cost = 0; cost < lost.size(); ++cost) {
        const std::size_t sharing = cost < GroupCosts::WarpSectors ? 1 : GroupCosts::costsPerAxis;
        described.trends.push_back(lost[cost] * usualShareOfCost * speed / static_cast<float>(sharing));
    }
    return described;
}

} // namespace ndtune
