#pragma once

#include <QString>

#include <vector>

namespace ndtune {

/// A machine that is reached through a command which starts its ndtune-runner. With neither, it is this machine.
struct Remote {
    QString name;
    QString command;
};

/// They come from the user's settings alone: no opened file can name a command to run.
std::vector<Remote> savedRemotes();
void saveRemotes(const std::vector<Remote>& remotes);
/// This machine, where no saved remote has the name.
Remote savedRemote(const QString& name);

/// The remote's name, or "this machine".
QString machineText(const QString& machine);

} // namespace ndtune
