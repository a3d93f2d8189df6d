#pragma once

#include "engine/qt/jobs.h"

#include <QString>
#include <QStringList>

#include <map>
#include <string>
#include <vector>

namespace ndtune {

/// The winners of several problem sizes, each timed at all of them.
struct SweepTimes {
    /// A stretch of neighbouring sizes, and the candidate that serves it.
    struct Range {
        std::size_t first = 0;
        std::size_t last = 0;
        std::size_t candidate = 0;
    };

    /// A candidate serves a size where it takes at most this much longer than the best.
    static constexpr double tolerance = 0.03;

    QString stage;
    std::string fingerprint; ///< of the target's files
    QString device;
    std::map<std::string, std::string> lists; ///< the values of each size setting, as they were typed
    QStringList sizes;                        ///< ascending
    std::vector<Configuration> candidates;
    std::vector<std::vector<double>> ms; ///< for each size and candidate; 0 where it is illegal or fails

    /// How much longer than the size's best it takes, as a part; infinite where it has no time.
    double loss(std::size_t size, std::size_t candidate) const;
    /// As few as there can be. A size at which nothing runs is in none.
    std::vector<Range> ranges() const;
    /// "One size, {32,4,1}, is within 3% everywhere.", or the ranges.
    QString conclusion() const;
};

/// Times the runs' winners, their baseline and the best compromise at each run's size, in interleaved rounds.
SweepTimes timeSweep(DeviceContext& context, std::vector<Run> runs, double timeoutSeconds);

} // namespace ndtune
