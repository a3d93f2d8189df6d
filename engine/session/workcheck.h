#pragma once

#include "engine/session/surveyedwork.h"

namespace ndtune {

/// Whether the baseline's output can show a mistake.
struct WorkAssessment {
    std::optional<Inconclusive> objection; ///< NoWork or NotFinite
    bool isUnchecked = false;              ///< all that it writes has check = false
    /// By memory: how many values it overwrites with what was there, where it changes too few others. Comparing the
    /// output would not show that a candidate skips these.
    std::map<std::uint64_t, std::uint64_t> overwrites;
    std::vector<std::string> warnings;
};

/// Throws Stopped.
WorkAssessment assessWork(SurveyedWork work);

} // namespace ndtune
