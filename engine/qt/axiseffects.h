#pragma once

#include "engine/qt/runindex.h"

#include <QString>

#include <string>
#include <vector>

namespace ndtune {

/// What one axis of a run does to the time, with the other axes at their best.
struct AxisEffect {
    struct Step {
        Value value;
        double slowdown = 0; ///< the best time with this value, over the run's best; 0 where none was measured
        std::size_t trials = 0;
    };

    std::string axis;
    std::vector<Step> steps;
    double largest = 1; ///< what the worst of its measured values costs
};

/// The axes that vary, the most important first. The driver's choice is no value of a local size.
std::vector<AxisEffect> axisEffects(const RunIndex& index);

/// Says why the effects are rough while some candidates are untried. Empty once all were tried.
QString effectsCaveat(const RunIndex& index);

/// Keeps the trials whose axes meet every term: "TILE=2 x>=8 VEC!=4". "x" stands for "lws_x".
class TrialFilter {
public:
    TrialFilter() = default;
    /// Throws InputError.
    TrialFilter(const QString& text, const RunIndex& index);

    bool admits(const Configuration& configuration) const;

private:
    struct Term {
        std::string axis;
        Value value;
        bool less = false;
        bool equal = false;
        bool greater = false;
    };

    std::vector<Term> m_terms;
};

} // namespace ndtune
