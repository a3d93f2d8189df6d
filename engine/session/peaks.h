#pragma once

#include "engine/explain/devicepeaks.h"
#include "engine/session/session.h"

namespace ndtune {

/// The peaks of the session's device: from the cache, or else measured now, in a second or two, and cached.
/// Throws as the session's calls do.
DevicePeaks measuredPeaks(Session& session, bool measureAgain, const std::stop_token& stop = {});

} // namespace ndtune
