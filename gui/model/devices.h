#pragma once

#include "engine/qt/jobs.h"
#include "gui/model/messages.h"
#include "gui/model/remotes.h"

#include <QObject>
#include <QString>

#include <optional>
#include <vector>

namespace ndtune {

/// The machine and the device that the next job runs on. The choice is kept in the user's settings.
class Devices : public QObject {
    Q_OBJECT

public:
    Devices(Jobs& jobs, Messages& messages, Settings& settings)
        : m_jobs(jobs), m_messages(messages), m_settings(settings)
    {
    }

    std::vector<Remote> remotes() const { return readRemotes(m_settings); }
    void setRemotes(const std::vector<Remote>& remotes) { writeRemotes(m_settings, remotes); }
    /// This machine, where no remote has the name.
    Remote remoteNamed(const QString& name) const;

    /// Those of the chosen machine.
    const std::vector<DeviceInfo>& all() const { return m_all; }
    const std::optional<DeviceInfo>& chosen() const { return m_chosen; }
    const Remote& remote() const { return m_remote; }
    const DeviceChoice& choice() const { return m_jobs.device(); }
    bool isSearching() const { return m_search.isPending(); }

    /// `device` is an index or part of a name, or empty for the default one.
    void use(const Remote& remote, const QString& device);
    void useSaved();
    /// Asks a new runner, which sees the drivers that were installed meanwhile.
    void searchAgain();
    /// A job has succeeded, so a machine that was down may be up.
    void searchIfMissing();

signals:
    /// Any of the getters gives another value.
    void changed();
    /// `before` has the same command as the new remote where that was only renamed.
    void switched(const ndtune::Remote& before);

private:
    void search();

    Jobs& m_jobs;
    Messages& m_messages;
    Settings& m_settings;
    Remote m_remote;
    std::vector<DeviceInfo> m_all;
    std::optional<DeviceInfo> m_chosen;
    Job m_search;
};

} // namespace ndtune
