#pragma once

#include "engine/capture/capture.h"
#include "engine/session/campaign.h"

#include <stop_token>
#include <string>

namespace ndtune {

/// Whether the program's table had no row for the launch, and there is a copy of it to tune.
bool isNewLaunch(const CapturedLaunch& launch);

/// Tunes each new launch on the device that ran it, and saves each row in the table's file as it is found. The observer
/// also hears which launches have neither a row nor a copy. An error on one device does not end the work on the next.
CampaignResult tuneNewLaunches(const Capture& capture, const std::string& tablePath, const TuneOptions& options,
                               RunObserver& observer, const std::stop_token& stop);

} // namespace ndtune
