#pragma once

#include "engine/capture/capture.h"

#include <QString>

namespace ndtune {

class Workbench;

/// Whether the program's table had no row for the launch, and there is a copy of it to tune.
bool isNewLaunch(const CapturedLaunch& launch);

/// As `ndtune apply --tune-new`: opens the capture in `folder`, queues each new launch on the device of this machine
/// that ran it, and puts each result into the table's file as it comes.
void tuneNewLaunches(Workbench& workbench, const Capture& capture, const QString& folder, const QString& tablePath);

} // namespace ndtune
