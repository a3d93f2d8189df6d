#pragma once

#include "gui/shell/entry.h"
#include "gui/shell/panel.h"

class QLabel;

namespace ndtune {

class Gallery;

/// The buffers around one launch of the selected candidate. It launches only while it is shown.
class OutputPanel : public Panel {
public:
    explicit OutputPanel(Workbench& workbench);

    void refresh() override;

private:
    QLabel* m_status;
    Gallery* m_gallery;
    RunPointer m_run; ///< with the configuration, what is shown or awaited
    Configuration m_configuration;
    JobId m_job = 0;
    unsigned m_request = 0;
};

} // namespace ndtune
