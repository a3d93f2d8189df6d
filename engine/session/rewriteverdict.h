#pragma once

#include "engine/rewrite/rewriteoutcome.h"
#include "engine/session/rewritetrials.h"

namespace ndtune {

/// Sets a rewritten kernel against the original at its best size and against the baseline, on fresh launches that are
/// all checked. Where it is faster, or `isForced`, it becomes the winner of the result and of the outcome. Returns what
/// is wrong with its output, if anything.
std::string confirmRewrite(const TimedRewrite& challenger, bool isForced, RewriteExecutor& executor,
                           RewriteTrials& trials, Result& result, RewriteOutcome& outcome, const std::stop_token& stop);

} // namespace ndtune
