#pragma once

#include "gui/model/devices.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

namespace ndtune {

class FactList;

/// What the shown run's device says of itself, or with no run the chosen device.
class DevicePanel : public Panel {
public:
    DevicePanel(Selection& selection, Devices& devices);

    void refresh() override;

private:
    Devices& m_devices;
    FactList* m_facts;
};

} // namespace ndtune
