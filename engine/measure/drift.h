#pragma once

#include <span>
#include <vector>

namespace ndtune {

/// The logarithms of one configuration's times, and when each was taken.
struct Series {
    std::vector<double> values;
    std::vector<double> moments;
};

/// A change of all times together, as from a changing clock or a busy machine. It shows in configurations that were
/// launched more than once.
class Drift {
public:
    Drift() = default;
    /// Finds none unless the evidence is strong. Moments run from 0 to `end`. A configuration is usually repeated
    /// because its first sample was lucky, and its return to normal would pass for drift: leave such samples out.
    Drift(std::span<const Series> series, double end);

    explicit operator bool() const { return !m_levels.empty(); }
    /// What to subtract from a value to compare it with the latest ones.
    double at(double moment) const;
    /// From the fastest stretch to the slowest.
    double range() const;

private:
    std::vector<double> m_levels; ///< at evenly spaced moments, joined by straight lines
    double m_end = 0;
};

} // namespace ndtune
