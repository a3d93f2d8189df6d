#pragma once

#include "engine/session/session.h"

namespace ndtune {

class Journal;

// A recorded space as a target. It needs no device.

Preview previewRecording(const TargetRequest& target, const TuneOptions& options, const Table* table);
Run tuneRecording(const TargetRequest& target, const TuneOptions& options, const Table* table, Journal* journal,
                  RunObserver& observer, const std::stop_token& stop);
std::unique_ptr<Executor> recordingExecutor(const RunInfo& info, std::uint64_t seed);

} // namespace ndtune
