#pragma once

#include "engine/qt/jobs.h"

#include <QString>

#include <array>

namespace ndtune {

/// How a kernel after an edit stands against an earlier version of it.
struct VersionComparison {
    enum class Output { Same, Differs, Unknown, Accepted, Pending };

    int version = 0; ///< the earlier one
    Output output = Output::Unknown;
    QString outputDetail; ///< where it differs, or why that is not known
    double earlierMs = 0; ///< 0, like the rest, where they could not be timed
    double laterMs = 0;
    double speedup = 0;
    std::array<double, 2> speedupInterval{}; ///< 95%
};

struct KernelVersion {
    RunInfo info; ///< with its problem
    Configuration best;
};

/// Launches each version at its best configuration on the same inputs. It compares what they write, within the
/// problem's tolerances, and times them in turns. Throws as a session does.
VersionComparison compareVersions(DeviceContext& context, const KernelVersion& earlier, const KernelVersion& later,
                                  double timeoutSeconds);

} // namespace ndtune
