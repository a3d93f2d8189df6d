#pragma once

#include "gui/model/tuning.h"

#include <QObject>
#include <QString>

namespace ndtune {

/// The edit loop. When a search ends, its winner's output is recorded, and an edited kernel is compared with the
/// version before.
class Versions : public QObject {
public:
    Versions(Jobs& jobs, Tuning& tuning);

    /// The newest run of the same launch and device with another source, leaving out versions whose own output
    /// differed and was not accepted. Null where there is none.
    static RunPointer earlierVersion(const TargetDocument& target, const RunDocument& run);
    /// A unified diff of every file that differs.
    static QString sourceDiff(const RunDocument& earlier, const RunDocument& later);

    void compare(const TargetPointer& target, const RunPointer& run);

private:
    void recordOutput(const TargetPointer& target, const RunPointer& run);

    Jobs& m_jobs;
    Tuning& m_tuning;
};

} // namespace ndtune
