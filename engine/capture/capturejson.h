#pragma once

#include "engine/base/json.h"
#include "engine/capture/programrun.h"

namespace ndtune {

/// What is known of a launch before it is counted, as a log holds it.
Json launchDescription(const CapturedLaunch& launch);
/// Throws InputError without a place, or one of nlohmann's exceptions.
CapturedLaunch launchFromJson(const Json& json);

Json toJson(const Capture& capture);
Json toJson(const ProgramRun& run);
Json toJson(const Comparison& comparison);
/// Without its launches. Throws one of nlohmann's exceptions.
Comparison comparisonFromJson(const Json& json);

} // namespace ndtune
