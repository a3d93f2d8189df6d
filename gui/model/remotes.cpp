#include "gui/model/remotes.h"

#include "gui/model/settings.h"

namespace ndtune {

// The keys are those of an array of QSettings.

std::vector<Remote> readRemotes(const Settings& settings)
{
    constexpr int maxRemotes = 1000;
    std::vector<Remote> remotes;
    for (int place = 1; place <= qMin(settings.value("remotes/size").toInt(), maxRemotes); ++place) {
        const QString group = QString("remotes/%1/").arg(place);
        // Where the file was edited by hand, Qt reads text with a comma as a list.
        remotes.push_back(
            {settings.value(group + "name").toString(), settings.value(group + "command").toStringList().join(',')});
    }
    std::erase_if(remotes, [](const Remote& remote) { return remote.name.isEmpty() || remote.command.isEmpty(); });
    return remotes;
}

void writeRemotes(Settings& settings, const std::vector<Remote>& remotes)
{
    settings.removeGroup("remotes");
    int count = 0;
    for (const Remote& remote : remotes) {
        const QString group = QString("remotes/%1/").arg(++count);
        settings.setValue(group + "name", remote.name);
        settings.setValue(group + "command", remote.command);
    }
    settings.setValue("remotes/size", count);
}

QString machineText(const QString& machine)
{
    return machine.isEmpty() ? "this machine" : machine;
}

} // namespace ndtune
