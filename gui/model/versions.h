#pragma once

#include "gui/model/tuning.h"

#include <QObject>
#include <QString>

namespace ndtune {

/// The edit loop: when a search of an edited kernel ends, it is compared with the version before.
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
    Jobs& m_jobs;
    Tuning& m_tuning;
};

} // namespace ndtune
