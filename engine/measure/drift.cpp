#include "engine/measure/drift.h"

#include "engine/measure/distributions.h"
#include "engine/measure/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ndtune {

namespace {

constexpr std::size_t maxKnots = 12;
constexpr double falseAlarmChance = 0.0005;
using Row = std::array<double, maxKnots>;

/// Each knot's share of the level at a place between 0 and 1.
Row shares(double place, std::size_t knots)
{
    const double position = std::clamp(place, 0.0, 1.0) * static_cast<double>(knots - 1);
    const std::size_t left = std::min(static_cast<std::size_t>(position), knots - 2);
    Row row{};
    row[left + 1] = position - static_cast<double>(left);
    row[left] = 1 - row[left + 1];
    return row;
}

struct Fit {
    std::vector<double> levels;
    double chance = 1; ///< of so good a fit without drift
};

/// Least squares with the last level held at 0 and each series about a level of its own.
Fit fitLevels(const std::vector<Series>& series, double end, std::size_t knots, double degrees)
{
    const std::size_t free = knots - 1;
    std::array<Row, maxKnots> normal{};
    Row moment{};
    double total = 0;
    for (const auto& [values, moments] : series) {
        const double level = mean(values);
        Row centre{};
        for (const double each : moments) {
            const Row row = shares(each / end, knots);
            for (std::size_t i = 0; i < free; ++i)
                centre[i] += row[i] / static_cast<double>(moments.size());
        }
        for (std::size_t sample = 0; sample < values.size(); ++sample) {
            const Row row = shares(moments[sample] / end, knots);
            total += (values[sample] - level) * (values[sample] - level);
            for (std::size_t i = 0; i < free; ++i) {
                moment[i] += (row[i] - centre[i]) * (values[sample] - level);
                for (std::size_t j = 0; j < free; ++j)
                    normal[i][j] += (row[i] - centre[i]) * (row[j] - centre[j]);
            }
        }
    }
    // A slight pull between neighbours bridges the stretches where nothing was repeated.
    constexpr double pull = 0.02;
    for (std::size_t i = 0; i < free; ++i) {
        normal[i][i] += pull;
        normal[i + 1][i + 1] += pull;
        normal[i][i + 1] -= pull;
        normal[i + 1][i] -= pull;
    }
    Fit fit{std::vector<double>(knots)};
    double explained = 0;
    for (std::size_t i = 0; i < free; ++i) {
        explained += moment[i] * moment[i] / normal[i][i];
        for (std::size_t below = i + 1; below < free; ++below) {
            const double factor = normal[below][i] / normal[i][i];
            moment[below] -= factor * moment[i];
            for (std::size_t j = i; j < free; ++j)
                normal[below][j] -= factor * normal[i][j];
        }
    }
    for (std::size_t i = free; i-- > 0;)
        fit.levels[i] = (moment[i] - std::inner_product(fit.levels.begin(), fit.levels.end(), normal[i].begin(), 0.0)) /
                        normal[i][i];
    const auto used = static_cast<double>(free);
    if (explained > 0)
        fit.chance =
            fisherTail(explained / used / (std::max(total - explained, 1e-9) / (degrees - used)), used, degrees - used);
    return fit;
}

/// Each value's signed distance from its series' median, as a rank among all, so that no outlier can pass for drift.
std::vector<Series> ranked(std::vector<Series> series)
{
    std::vector<double> distances;
    for (auto& each : series) {
        const double level = median(each.values);
        for (double& value : each.values) {
            value -= level;
            distances.push_back(std::abs(value));
        }
    }
    std::ranges::sort(distances);
    for (auto& each : series) {
        for (double& value : each.values)
            value = std::copysign(
                static_cast<double>(std::ranges::lower_bound(distances, std::abs(value)) - distances.begin()), value);
    }
    return series;
}

} // namespace

Drift::Drift(std::span<const Series> series, double end) : m_end(end)
{
    std::vector<Series> repeated;
    std::size_t degrees = 0;
    for (const Series& each : series) {
        if (each.values.size() > 1) {
            repeated.push_back(each);
            degrees += each.values.size() - 1;
        }
    }
    if (degrees < 3)
        return;
    const auto ranks = ranked(repeated);
    double bestChance = falseAlarmChance;
    for (const std::size_t knots : {std::size_t{2}, std::clamp<std::size_t>(degrees / 3, 2, maxKnots)}) {
        if (fitLevels(ranks, end, knots, static_cast<double>(degrees)).chance >= 20 * falseAlarmChance)
            continue;
        Fit fit = fitLevels(repeated, end, knots, static_cast<double>(degrees));
        if (fit.chance < bestChance) {
            bestChance = fit.chance;
            m_levels = std::move(fit.levels);
        }
    }
}

double Drift::at(double moment) const
{
    if (m_levels.empty())
        return 0;
    const Row row = shares(moment / m_end, m_levels.size());
    return std::inner_product(m_levels.begin(), m_levels.end(), row.begin(), 0.0);
}

double Drift::range() const
{
    return m_levels.empty() ? 0 : std::ranges::max(m_levels) - std::ranges::min(m_levels);
}

} // namespace ndtune
