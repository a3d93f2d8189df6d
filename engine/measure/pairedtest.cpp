#include "engine/measure/pairedtest.h"

#include "engine/measure/distributions.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// From here on a test of ranks has nearly the power of Student's, and outliers barely move it.
constexpr std::size_t pairsForRanks = 12;
/// Two pairs in each order.
constexpr std::size_t firstLook = 4;
/// Identical times, as from a coarse timer, do not make a gain infinitely certain.
constexpr double finestNoise = 1e-4;

// The last look errs in the 2.5% that lie below a 95% interval. Up to a dozen early looks share the rest of the 5%.
constexpr double lastChance = 0.025;
/// Setting outliers aside makes a few pairs look a little surer than they are, so the last look keeps a margin.
constexpr double strictLastChance = 0.02;
constexpr double earlyChance = 0.0015;

/// Noise from elsewhere is not used where the pairs would differ from it so much by only this chance.
constexpr double differentNoiseChance = 0.01;
/// Two pairs may agree exactly just because the timer is coarse.
constexpr double fewestToScatterLess = 3;
/// Other configurations' noise is only like that of these two, so it counts for no more than this.
constexpr double mostBorrowedDegrees = 20;

// A certain gain is still measured until it is known to within 3%, or a fifth of itself.
constexpr double wantedPrecision = 0.03;
constexpr double wantedShareOfGain = 0.2;
/// With many pairs the test gives up once this much of the interval's upper half shows no gain.
constexpr double hopefulShareOfInterval = 0.6;

double squaresAboutMean(const std::vector<double>& values)
{
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values)
        squares += (value - centre) * (value - centre);
    return squares;
}

/// Student's t.
Gain gainFromMean(const std::vector<double>& differences, const Noise& noise)
{
    const auto count = static_cast<double>(differences.size());
    const double value = mean(differences);
    double variance = 2 * noise.deviation * noise.deviation;
    double degrees = std::min(noise.degrees, mostBorrowedDegrees);
    // Pairs stand alone where they plainly scatter more than other launches, or less, as they do under drift.
    if (count >= 2) {
        const double own = squaresAboutMean(differences) / (count - 1);
        const double chance = variance > 0 && degrees >= 1 ? fisherTail(own / variance, count - 1, degrees) : 0;
        if (chance < differentNoiseChance || (chance > 1 - differentNoiseChance && count >= fewestToScatterLess)) {
            variance = own;
            degrees = count - 1;
        }
    }
    if (degrees < 1)
        return {value, std::min(value - largestDisturbance, 0.0), value + largestDisturbance, 1};
    const double error = std::max(std::sqrt(variance / count), finestNoise);
    const double reach = intervalWidth(degrees) * error;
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
    const auto cut = static_cast<std::size_t>(std::ranges::upper_bound(chances, lastChance) - chances.begin()) - 1;
    const auto against = static_cast<std::size_t>(std::ranges::upper_bound(averages, 0.0) - averages.begin());
    return {median(averages), averages[cut], averages[averages.size() - 1 - cut], chances[against]};
}

} // namespace

double intervalWidth(double degrees)
{
    return studentLimit(lastChance, degrees);
}

Gain estimateGain(const std::vector<double>& differences, const Noise& noise)
{
    if (differences.empty())
        return {};
    return differences.size() >= pairsForRanks ? gainFromRanks(differences) : gainFromMean(differences, noise);
}

void PairedTest::add(double baselineMs, double challengerMs, bool disturbed)
{
    m_differences.push_back(std::log(baselineMs / challengerMs));
    if (!disturbed)
        m_undisturbed.push_back(m_differences.back());
}

Gain PairedTest::gain() const
{
    return m_undisturbed.empty() ? estimateGain(m_differences, {}) : estimateGain(m_undisturbed, m_noise);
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
    const bool isGain = found.low > 0 && found.value >= leastGain;
    if (last)
        return isGain && found.chance <= strictLastChance ? Decision::Faster : Decision::NoGain;
    if (pairs() < pairsForRanks && 2 * m_undisturbed.size() < pairs())
        return Decision::Open;
    const double reach = (found.high - found.low) / 2;
    if (found.chance <= earlyChance && isGain && reach <= std::max(wantedPrecision, found.value * wantedShareOfGain))
        return Decision::Faster;
    return found.value + reach * (pairs() < pairsForRanks ? 1 : hopefulShareOfInterval) < leastGain ? Decision::NoGain
                                                                                                    : Decision::Open;
}

} // namespace ndtune
