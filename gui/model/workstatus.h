#pragma once

#include "gui/model/tuning.h"

#include <QString>

namespace ndtune {

/// A word or a figure beside a name in the list of work.
struct WorkStatus {
    enum class Kind { Untuned, Busy, Stale, Partial, Failed, Faster, NoGain, InTable };

    Kind kind = Kind::Untuned;
    QString text;
    QString meaning;
};

/// Tells the state of targets from their runs, or else from the current table's rows.
struct WorkStatuses {
    const Tuning& tuning;
    const Tables& tables;
    const Devices& devices;

    WorkStatus of(const TargetDocument& target) const;
    WorkStatus of(const TargetDocument& target, const QString& stage) const;
    static WorkStatus of(const TargetDocument& target, const RunDocument& run);
};

} // namespace ndtune
