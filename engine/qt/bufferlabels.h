#pragma once

#include "engine/qt/noslots.h"

#include "engine/problem/capturedarguments.h"
#include "engine/session/session.h"

#include <vector>

namespace ndtune {

/// Gives a captured buffer, which is known as bytes at a position, the name and the type that its kernel declares.
void labelBuffer(BufferData& buffer, const std::vector<CapturedArgument>& arguments);

/// As Session::inspect, with a captured launch's buffers labelled.
std::vector<BufferInspection> inspectLabelled(Session& session, const RunInfo& info, const Configuration& configuration,
                                              double timeoutSeconds, const std::stop_token& stop);

} // namespace ndtune
