#include "gui/model/remotes.h"

#include <QSettings>

#include <algorithm>

namespace ndtune {

std::vector<Remote> savedRemotes()
{
    QSettings settings;
    std::vector<Remote> remotes;
    for (int place = 0, count = settings.beginReadArray("remotes"); place < count; ++place) {
        settings.setArrayIndex(place);
        // Where the file was edited by hand, Qt reads text with a comma as a list.
        remotes.push_back({settings.value("name").toString(), settings.value("command").toStringList().join(',')});
    }
    std::erase_if(remotes, [](const Remote& remote) { return remote.name.isEmpty() || remote.command.isEmpty(); });
    return remotes;
}

void saveRemotes(const std::vector<Remote>& remotes)
{
    QSettings settings;
    settings.remove("remotes");
    settings.beginWriteArray("remotes");
    int place = 0;
    for (const Remote& remote : remotes) {
        settings.setArrayIndex(place++);
        settings.setValue("name", remote.name);
        settings.setValue("command", remote.command);
    }
    settings.endArray();
}

Remote savedRemote(const QString& name)
{
    const std::vector<Remote> remotes = savedRemotes();
    const auto found = std::ranges::find(remotes, name, &Remote::name);
    return found == remotes.end() ? Remote() : *found;
}

QString machineText(const QString& machine)
{
    return machine.isEmpty() ? "this machine" : machine;
}

} // namespace ndtune
