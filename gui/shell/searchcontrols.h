#pragma once

#include <QWidget>

class QComboBox;
class QSpinBox;

namespace ndtune {

class Workbench;
struct Remote;

/// The tool bar's choice of device, mode and time budget. It keeps them in the user's settings.
class SearchControls : public QWidget {
public:
    explicit SearchControls(Workbench& workbench);

    /// Takes up the saved choices, which starts the search for devices.
    void restore();
    void editRemotes();
    /// Enters a budget that is still being typed.
    void finishTyping();

private:
    void listDevices();
    void chooseDevice(int place);
    void use(const Remote& remote, const QString& device);

    Workbench& m_workbench;
    QComboBox* m_device;
    QComboBox* m_mode;
    QSpinBox* m_seconds;
};

} // namespace ndtune
