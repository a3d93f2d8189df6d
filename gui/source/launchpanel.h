#pragma once

#include "engine/qt/jobs.h"
#include "gui/model/devices.h"
#include "gui/model/messages.h"
#include "gui/model/selection.h"
#include "gui/model/tables.h"
#include "gui/model/tuning.h"
#include "gui/widgets/panel.h"

#include <QStringList>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace ndtune {

class Gallery;

/// Runs the whole problem as an application would, without and with the tuned sizes: each stage's share of the time,
/// the total, and the pictures.
class LaunchPanel : public Panel {
public:
    LaunchPanel(Selection& selection, Jobs& jobs, Messages& messages, Devices& devices, Tables& tables, Tuning& tuning);

    void refresh() override;
    void launch();

private:
    struct Passes;
    void start();
    void present(const Passes& passes, const QStringList& unsavedKeys);

    Jobs& m_jobs;
    Messages& m_messages;

    Tables& m_tables;
    Tuning& m_tuning;
    QLabel* m_summary;
    QPushButton* m_button;
    QTreeWidget* m_stages;
    Gallery* m_gallery;
    TargetPointer m_target;
    unsigned m_revision = 0;
    Job m_job;
};

} // namespace ndtune
