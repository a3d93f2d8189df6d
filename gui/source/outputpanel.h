#pragma once

#include "engine/qt/jobs.h"
#include "gui/model/measuring.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

class QLabel;

namespace ndtune {

class Gallery;

/// The buffers around one launch of the selected candidate. It launches only while it is shown.
class OutputPanel : public Panel {
public:
    OutputPanel(Selection& selection, Jobs& jobs, Measuring& measuring);

    void refresh() override;

private:
    Jobs& m_jobs;
    Measuring& m_measuring;
    QLabel* m_status;
    Gallery* m_gallery;
    RunPointer m_run; ///< with the configuration, what is shown or awaited
    Configuration m_configuration;
    Job m_job;
};

} // namespace ndtune
