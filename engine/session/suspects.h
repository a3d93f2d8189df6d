#pragma once

#include "engine/session/unitanalysis.h"

namespace ndtune {

/// Sentences that name the scalar arguments most likely to cause NoWork or NotFinite, and where to change them. Empty
/// where the stages have no scalars.
std::string suspectArguments(Reason reason, UnitAnalysis& analysis, const Configuration& configuration,
                             const LaunchSurvey& survey);

} // namespace ndtune
