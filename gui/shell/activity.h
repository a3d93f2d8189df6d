#pragma once

#include <QList>

class QAction;
class QStatusBar;

namespace ndtune {

class Jobs;
class Tuning;

/// Fills a status bar with what the device is doing and how long it will take, and a button for each toggle.
void showActivity(QStatusBar& bar, Jobs& jobs, Tuning& tuning, const QList<QAction*>& toggles);

} // namespace ndtune
