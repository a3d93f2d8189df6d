#pragma once

#include "engine/qt/jobs.h"

#include "engine/problem/capturedarguments.h"
#include "gui/model/selection.h"

#include <QObject>

#include <memory>
#include <vector>

namespace ndtune {

/// The arguments of the shown target, where that is a captured launch, under the names that its kernel gives them.
class KernelArguments : public QObject {
    Q_OBJECT

public:
    KernelArguments(Jobs& jobs, Selection& selection, Devices& devices);

    /// Empty for any other target, and until the kernel has been read.
    const std::vector<CapturedArgument>& all() const { return m_all; }

signals:
    void changed();

private:
    void follow();

    Jobs& m_jobs;
    Selection& m_selection;
    Devices& m_devices;
    std::shared_ptr<const Problem> m_problem;
    std::vector<CapturedArgument> m_all;
    Job m_job;
};

} // namespace ndtune
