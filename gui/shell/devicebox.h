#pragma once

#include "gui/model/devices.h"

#include <QComboBox>

namespace ndtune {

/// The tool bar's choice among the devices of this machine and of the remotes.
class DeviceBox : public QComboBox {
public:
    explicit DeviceBox(Devices& devices);

    void editRemotes();

private:
    void list();
    void choose(int place);

    Devices& m_devices;
};

} // namespace ndtune
