#pragma once

#include "engine/session/surveyedwork.h"

// Whether the baseline does as much work as its launch should. Calls throw Stopped.

namespace ndtune {

/// Whether it writes a fair share of a value for each work-item, or of all its outputs where those are smaller.
bool coversEnough(const SurveyedWork& work);

std::optional<Inconclusive> objectToNoOutput(const SurveyedWork& work);
/// It writes few values, and those do not sum up its input.
std::optional<Inconclusive> objectToSliver(const SurveyedWork& work);
/// Its buffers are themselves too small for its work-items, or most of those go to the same places.
std::optional<Inconclusive> objectToIdleItems(const SurveyedWork& work);

} // namespace ndtune
