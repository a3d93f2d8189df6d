#pragma once

#include "gui/model/selection.h"
#include "gui/model/tuning.h"

#include <QMetaObject>
#include <QObject>
#include <QTimer>

#include <memory>

namespace ndtune {

/// Keeps the shown target's plans up to date: the space and the cost of its next search.
class Planner : public QObject {
public:
    Planner(Jobs& jobs, Messages& messages, Devices& devices, OpenWork& work, Selection& selection, Tables& tables,
            Tuning& tuning);

    bool isPlanning() const { return m_job.isPending(); }

private:
    void plan();
    void restart();
    void followTable();

    Jobs& m_jobs;
    Messages& m_messages;
    Devices& m_devices;
    OpenWork& m_work;
    Selection& m_selection;
    Tables& m_tables;
    Tuning& m_tuning;
    std::shared_ptr<const Table> m_table; ///< that the plans were made with
    QTimer m_delay;
    Job m_job;
    QMetaObject::Connection m_onPlansDropped;
};

} // namespace ndtune
