#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace ndtune {

/// The chance that each point of a pool works at all, from how like the failed and the working trials it is.
class FailureRisk {
public:
    /// `likeness` runs from 1 at the trial down to 0, for every point of the pool.
    void add(std::span<const float> likeness, bool works)
    {
        m_nearWorking.resize(likeness.size());
        m_nearFailed.resize(likeness.size());
        for (std::size_t point = 0; point < likeness.size(); ++point) {
            // Failures have sharp borders, so only close neighbours count: the eighth power.
            const float square = likeness[point] * likeness[point];
            (works ? m_nearWorking : m_nearFailed)[point] += square * square * square * square;
        }
    }

    /// What is left of a point's expected gain. It is the chance squared, since a failure also teaches little.
    double discount(std::size_t point) const
    {
        // Far from every trial, a point is taken to work.
        constexpr double benefitOfDoubt = 0.1;
        if (m_nearFailed.empty())
            return 1;
        const double chance = 1 - m_nearFailed[point] / (m_nearWorking[point] + m_nearFailed[point] + benefitOfDoubt);
        return chance * chance;
    }

private:
    std::vector<float> m_nearWorking;
    std::vector<float> m_nearFailed;
};

} // namespace ndtune
