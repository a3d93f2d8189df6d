#pragma once

class QStatusBar;

namespace ndtune {

class Workbench;

/// Fills a status bar with what the device is doing, and how long it will take.
void showActivity(QStatusBar& bar, Workbench& workbench);

} // namespace ndtune
