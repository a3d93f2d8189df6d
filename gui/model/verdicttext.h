#pragma once

#include "gui/model/targetdocument.h"

#include <QString>
#include <QStringList>

namespace ndtune {

/// What a run comes to, in words.
struct VerdictText {
    enum class Tone { Plain, Good, Warning, Bad };
    enum class Step { None, Tune, Resume, Add };

    QString subject; ///< the kernel, its size and the device
    QString headline;
    QString detail;
    QStringList warnings;
    Tone tone = Tone::Plain;
    Step next = Step::None;
};

/// "Same output as version 1. 1.40× faster than it: ..."
QString comparisonText(const VersionComparison& comparison);

/// `run` is null while there is not even a plan.
VerdictText describeVerdict(const TargetDocument& target, const RunDocument* run);

} // namespace ndtune
