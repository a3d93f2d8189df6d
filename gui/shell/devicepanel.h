#pragma once

#include "gui/shell/panel.h"

namespace ndtune {

class FactList;

/// What the shown run's device says of itself, or with no run the chosen device.
class DevicePanel : public Panel {
public:
    explicit DevicePanel(Workbench& workbench);

    void refresh() override;

private:
    FactList* m_facts;
};

} // namespace ndtune
