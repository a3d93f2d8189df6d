#pragma once

#include <QWidget>

class QComboBox;
class QSpinBox;
class QStatusBar;

namespace ndtune {

class Workbench;

/// The tool bar's choice of device, mode and time budget. It keeps them in the user's settings.
class SearchControls : public QWidget {
public:
    explicit SearchControls(Workbench& workbench);

    /// Takes up the saved choices, which starts the search for devices.
    void restore();
    void editRemotes();

private:
    void listDevices();
    void chooseDevice(int place);

    Workbench& m_workbench;
    QComboBox* m_device;
    QComboBox* m_mode;
    QSpinBox* m_seconds;
};

/// Fills a status bar with what the device is doing, and how long it will take.
void showActivity(QStatusBar& bar, Workbench& workbench);

} // namespace ndtune
