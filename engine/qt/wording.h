#pragma once

#include "engine/base/aclrelease.h"
#include "engine/rewrite/rewriteoptions.h"
#include "engine/search/run.h"

#include <QString>

#include <array>
#include <string>

namespace ndtune {

// How the window words the engine's values.

/// A map or a plot whose fastest time is below this has all of its times in µs.
inline constexpr double mostMsShownAsMicroseconds = 0.5;

/// "12.4 µs".
QString timeText(double ms);
/// "1.42×".
QString ratioText(double ratio);
/// "1.38× to 1.45×".
QString intervalText(const std::array<double, 2>& ratios);
/// "34%", "0.4%", from a part of 1.
QString percentText(double part);
/// "40 s", "3 min".
QString durationText(double seconds);
/// "about 40 s", or "2 s to 40 s" where the two are far apart.
QString durationText(double leastSeconds, double mostSeconds);
/// "52.3.0".
QString releaseText(const AclRelease& release);
/// "65,536".
QString countText(std::uint64_t count);
/// "1 launch", "2 launches".
QString countText(std::uint64_t count, const char* one, const char* many);
/// "312 GB/s", or nothing where there is no metric or no time.
QString rateText(const Metric& metric, double ms);
/// With what it tries, where the name could mislead: "exhaustive (ACL's longest list)".
QString modeText(Mode mode);
QString rewriteTitle(RewriteKind kind);
QString rewriteMeaning(RewriteKind kind);
/// A clause as a sentence: with a capital letter and a full stop.
QString sentenceText(QString clause);
QString statusText(Status status);
/// As toString, but the driver's choice is named.
QString configurationText(const Configuration& configuration);
/// Where the problem fixes the local size or ties it to parameters, a configuration has none, and this tells it.
Size3 launchedSize(const RunInfo& info, const Configuration& configuration);
/// As above, but a size that the problem fixes is not called the driver's choice.
QString configurationText(const RunInfo& info, const Configuration& configuration);
/// "local x" for "lws_x".
QString axisTitle(const std::string& name);
/// "1920×1080".
QString extentText(const Size3& size);
/// A cell of a CSV file. Text that a spreadsheet would run as a formula gets a leading apostrophe.
QString csvCell(const QString& text);

/// Reads what a user types to try: "32,4", "32x4 TILE=2", "TILE=2" or "driver". What is left out comes from `rest`.
/// Throws InputError.
Configuration parseConfiguration(const QString& text, const Configuration& rest);

/// Why the configuration is no candidate of the run, or nothing where it is one.
QString whyExcluded(const RunInfo& info, const Configuration& configuration);

} // namespace ndtune
