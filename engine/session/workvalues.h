#pragma once

#include "engine/session/surveyedwork.h"

// Whether the values that the baseline writes could show a mistake. Calls throw Stopped.

namespace ndtune {

/// Its inputs hold only zeros, and make the output a constant.
std::optional<Inconclusive> objectToBlankInputs(const SurveyedWork& work);
/// It has inputs, yet writes one constant: it reads none of them, or nothing in them matters.
std::optional<Inconclusive> objectToConstantOutput(const SurveyedWork& work);
/// Adds a warning where the NaNs and infinities are too few to object to.
std::optional<Inconclusive> objectToNotFinite(const SurveyedWork& work, std::vector<std::string>& warnings);

/// How to get input that is not blank, in a sentence.
std::string adviceOnData(const SurveyedWork& work);

} // namespace ndtune
