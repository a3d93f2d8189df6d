#pragma once

#include "engine/measure/statistics.h"

#include <cstddef>

namespace ndtune {

/// A smaller gain is not worth a row in a table, however certain it is.
inline constexpr double leastGain = 0.003;

/// A gain from which a single pair can be enough, and whose size need not be known exactly.
inline constexpr double largeGain = 0.15;

/// Half the width of a 95% interval, in standard errors, for these degrees of freedom.
double intervalWidth(double degrees);

/// The logarithm of a speed-up, with its 95% interval.
struct Gain {
    double value = 0;
    double low = 0;
    double high = 0;
    double chance = 1; ///< of so large a value where there is no gain (one-sided)
};

/// From the differences of logarithms within pairs of neighbouring launches. A few pairs are judged by `noise`,
/// which is that of all comparable launches, their own included. Many stand alone and assume no distribution.
Gain estimateGain(const std::vector<double>& differences, const Noise& noise);

/// The stopping rule for one challenger against the baseline. Over all of its looks it says Faster for at most 5% of
/// the challengers that are not, and never where the interval of the gain holds 0.
class PairedTest {
public:
    enum class Decision { Open, Faster, NoGain };

    PairedTest(const Noise& noise, std::size_t maxPairs) : m_noise(noise), m_maxPairs(maxPairs) {}

    /// `disturbed` says that one of the two launches is known to be an outlier.
    void add(double baselineMs, double challengerMs, bool disturbed = false);
    std::size_t pairs() const { return m_differences.size(); }
    Gain gain() const;

    /// How many more pairs to take before the next look.
    std::size_t pairsToNextLook() const;
    /// `last` says that no more pairs can be had. The answer then, and at the cap, is never Open.
    Decision decide(bool last = false) const;

private:
    Noise m_noise;
    std::size_t m_maxPairs;
    std::vector<double> m_differences;
    std::vector<double> m_undisturbed;
};

} // namespace ndtune
