#pragma once

#include "engine/program/sampling.h"

#include <optional>
#include <vector>

namespace ndtune {

/// Shares one budget among searches, by the time that each could save the program. What one leaves goes to the rest.
class SearchBudget {
public:
    /// Without `seconds`, the budget follows from the samples' longest launch.
    SearchBudget(std::optional<double> seconds, const std::vector<KernelSample>& samples);

    /// The seconds for this sample's search, or nothing where too few are left. Ask once for each that is tuned.
    std::optional<double> take(const KernelSample& sample);
    void spend(double seconds) { m_secondsLeft -= seconds; }
    double secondsLeft() const { return m_secondsLeft > 0 ? m_secondsLeft : 0; }

private:
    double m_secondsLeft = 0;
    double m_weightLeft = 0;
    bool m_isFirst = true;
};

} // namespace ndtune
