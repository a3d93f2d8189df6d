#include "gui/shell/workbench.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/qt/qtext.h"

namespace ndtune {

void Workbench::useDevice(const Remote& remote, const QString& device)
{
    try {
        m_engine->setDevice({splitShellWords(remote.command.toStdString()), device.toStdString()});
    } catch (const InputError& error) {
        return report("The command of " + remote.name + " cannot be used", {.message = toQt(error.what())});
    }
    const Remote before = m_remote;
    m_remote = remote;
    if (m_remote.command != before.command)
        m_devices.clear();
    m_device.reset();
    emit retrying();
    findDevices();

    for (const EntryPointer& entry : m_entries) {
        entry->machine = m_remote.name;
        // Under a new name, it is still the machine that made these runs.
        for (const RunPointer& run : entry->runs) {
            if (m_remote.command == before.command && run->machine == before.name)
                run->machine = m_remote.name;
        }
        // What failed on one device may work on this one.
        if (entry->state)
            entry->failure.clear();
        targetChanged(entry);
    }
}

void Workbench::findDevicesAgain()
{
    m_engine->stop(m_deviceJob);
    m_engine->restartRunner();
    useDevice(m_remote, toQt(m_engine->device().device));
}

void Workbench::findDevices()
{
    struct Found {
        std::vector<DeviceInfo> all;
        std::optional<DeviceInfo> chosen;
        std::string failure;
    };
    const auto job = std::make_shared<JobId>();
    const auto settle = [this, job](const Found& found) {
        if (*job != m_deviceJob)
            return;
        m_devices = found.all;
        m_device = found.chosen;
        emit devicesChanged();
        if (found.failure.empty())
            return;
        // The next step comes first, because a banner shows only the start of what a runner said.
        emit noticed(
            Notice::Error,
            (m_remote.name.isEmpty()
                 ? "This machine has no device to use. Mend the cause below"
                 : m_remote.name + " has no device to use. Check it and its command under Tune ▸ Remote Devices") +
                ", then choose Tune ▸ Find Devices Again. Recorded spaces need none.\n" + toQt(found.failure));
    };
    // A remote may never answer, and every later job would wait for it.
    m_engine->stop(m_deviceJob);
    *job = m_deviceJob = m_engine->onDevice(
        m_remote.name.isEmpty() ? "Looking for devices" : "Connecting to " + m_remote.name,
        [](DeviceContext& context) {
            Found found{.all = context.session.devices(context.stop)};
            try {
                found.chosen = context.session.device(context.stop);
            } catch (const Stopped&) {
                throw;
            } catch (const Error& error) {
                found.failure = error.what();
            }
            return found;
        },
        settle, [settle](const Failure& failure) { settle({.failure = failure.message.toStdString()}); });
    emit devicesChanged();
}

void Workbench::keepDeviceOutOfTheWay(const Entry& entry)
{
    // A recorded space needs no device, so a remote that is slow to answer goes to the back of the queue.
    if (entry.isRecorded() && !m_remote.command.isEmpty() && isFindingDevices())
        findDevices();
}

} // namespace ndtune
