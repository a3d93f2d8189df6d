#include "gui/model/devices.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/qt/qtext.h"
#include "gui/model/settings.h"

#include <algorithm>
#include <utility>

namespace ndtune {

namespace {

struct FoundDevices {
    std::vector<DeviceInfo> all;
    std::optional<DeviceInfo> chosen;
    QString failure;
};

FoundDevices findDevices(DeviceContext& context)
{
    FoundDevices found{.all = context.session.devices(context.stop)};
    try {
        found.chosen = context.session.device(context.stop);
    } catch (const Stopped&) {
        throw;
    } catch (const Error& error) {
        found.failure = toQt(error.what());
    }
    return found;
}

} // namespace

Remote Devices::remoteNamed(const QString& name) const
{
    const std::vector<Remote> saved = remotes();
    const auto found = std::ranges::find(saved, name, &Remote::name);
    return found == saved.end() ? Remote() : *found;
}

void Devices::use(const Remote& remote, const QString& device)
{
    try {
        m_jobs.setDevice({splitShellWords(remote.command.toStdString()), device.toStdString()});
    } catch (const InputError& error) {
        return m_messages.report("The command of " + remote.name + " cannot be used", {.message = toQt(error.what())});
    }
    m_settings.setValue("remote", remote.name);
    m_settings.setValue("device", device);
    const Remote before = std::exchange(m_remote, Remote(remote));
    if (m_remote.command != before.command)
        m_all.clear();
    m_chosen.reset();
    m_messages.withdraw();
    search();
    emit switched(before);
}

void Devices::useSaved()
{
    const QString name = m_settings.value("remote").toString();
    const Remote remote = remoteNamed(name);
    use(remote, remote.name == name ? m_settings.value("device").toString() : QString());
}

void Devices::searchAgain()
{
    m_search = {};
    m_jobs.restartRunner();
    use(m_remote, toQt(choice().device));
}

void Devices::searchIfMissing()
{
    if (m_chosen || isSearching())
        return;
    m_messages.withdraw(this);
    search();
}

void Devices::search()
{
    const auto settle = [this](const FoundDevices& found) {
        m_all = found.all;
        m_chosen = found.chosen;
        emit changed();
        if (found.failure.isEmpty())
            return;
        // The next step comes first, because a banner shows only the start of what a runner said.
        const QString cause =
            m_remote.name.isEmpty()
                ? "This machine has no device to use. Fix the cause below"
                : m_remote.name + " has no device to use. Check it and its command under Tune ▸ Remote Devices";
        m_messages.post(
            {.level = Finding::Level::Error,
             .text = cause + ", then choose Tune ▸ Find Devices Again. Recorded spaces need none.\n" + found.failure,
             .subject = this});
    };
    // This stops the last search: a remote may never answer, and every later job would wait for it.
    m_search = m_jobs.onDevice({m_remote.name.isEmpty() ? "Looking for devices" : "Connecting to " + m_remote.name},
                               findDevices, settle,
                               [settle](const Failure& failure) { settle({.failure = failure.message}); });
    emit changed();
}

} // namespace ndtune
