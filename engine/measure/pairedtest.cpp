#include "engine/measure/pairedtest.h"

#include "engine/measure/distributions.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::size_t pairsForRanks = 12;
constexpr std::size_t plentyOfPairs = 20;
constexpr std::size_t firstLook = 4;
constexpr double finestNoise = 1e-4;

// The 5% are spent as a little at each early look and the rest at the last. Where pairs are plentiful the last look
// is stricter than it need be, so that the interval of a gain leaves out 1.
constexpr double earlyChance = 0.0015;
constexpr double lastChanceOfFew = 0.045;
constexpr double lastChanceOfMany = 0.025;

double squaresAboutMean(const std::vector<double>& values)
{
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values)
        squares += (value - centre) * (value - centre);
    return squares;
}

/// Student's t, with the variance pooled.
Gain gainFromMean(std::vector<double> differences, const Noise& noise)
{
    const double known = 2 * noise.deviation * noise.deviation;
    if (differences.size() >= 3 && noise.degrees >= 2) {
        const double centre = median(differences);
        const double reach = std::max(4 * std::sqrt(known), 0.1);
        auto kept = differences;
        std::erase_if(kept, [&](double value) { return std::abs(value - centre) > reach; });
        if (2 * kept.size() > differences.size())
            differences = kept;
    }
    const auto count = static_cast<double>(differences.size());
    const double squares = squaresAboutMean(differences);
    // Noise from elsewhere says nothing about pairs that plainly scatter more.
    const bool pools = count < 2 || (noise.degrees >= 1 && known > 0 &&
                                     fisherTail(squares / (count - 1) / known, count - 1, noise.degrees) > 0.01);
    const double borrowed = pools ? std::min(noise.degrees, 20.0) : 0;
    const double degrees = count - 1 + borrowed;
    const double value = mean(differences);
    if (degrees < 1)
        return {value, value - 1, value + 1, 1};
    const double error = std::max(std::sqrt((squares + borrowed * known) / degrees / count), finestNoise);
    const double reach = studentLimit(0.025, degrees) * error;
    return {value, value - reach, value + reach, studentTail(value / error, degrees)};
}

/// Hodges and Lehmann's estimate, with Wilcoxon's test and interval.
Gain gainFromRanks(const std::vector<double>& differences)
{
    std::vector<double> averages;
    for (std::size_t first = 0; first < differences.size(); ++first) {
        for (std::size_t second = 0; second <= first; ++second)
            averages.push_back((differences[first] + differences[second]) / 2);
    }
    std::ranges::sort(averages);
    const auto chances = signedRankDistribution(differences.size());
    const auto cut = static_cast<std::size_t>(std::ranges::upper_bound(chances, 0.025) - chances.begin()) - 1;
    const auto against = static_cast<std::size_t>(std::ranges::upper_bound(averages, 0.0) - averages.begin());
    return {median(averages), averages[cut], averages[averages.size() - 1 - cut], chances[against]};
}

} // namespace

Gain estimateGain(std::vector<double> differences, const Noise& noise)
{
    if (differences.empty())
        return {};
    return differences.size() >= pairsForRanks ? gainFromRanks(differences)
                                               : gainFromMean(std::move(differences), noise);
}

void PairedTest::add(double baselineMs, double challengerMs)
{
    m_differences.push_back(std::log(baselineMs / challengerMs));
}

std::size_t PairedTest::pairsToNextLook() const
{
    // An even number, so that each side goes first equally often.
    const std::size_t next = std::max(firstLook, pairs() + 2 * std::max<std::size_t>(1, pairs() / 4));
    return std::min(next, m_maxPairs) - std::min(pairs(), m_maxPairs);
}

PairedTest::Decision PairedTest::decide(bool last) const
{
    last = last || pairs() >= m_maxPairs;
    if (!last && pairs() < firstLook)
        return Decision::Open;
    const Gain found = gain();
    if (last) {
        const double allowed = pairs() < plentyOfPairs ? lastChanceOfFew : lastChanceOfMany;
        return found.chance <= allowed && found.value >= leastGain ? Decision::Faster : Decision::NoGain;
    }
    const double reach = (found.high - found.low) / 2;
    // A certain gain is still measured until its size is known.
    if (found.chance <= earlyChance && found.value >= leastGain && reach <= std::max(0.03, found.value / 5))
        return Decision::Faster;
    return found.value + reach * (pairs() < pairsForRanks ? 1 : 0.6) < leastGain ? Decision::NoGain : Decision::Open;
}

} // namespace ndtune
