#pragma once

#include <QString>

#include <vector>

namespace ndtune {

class Settings;

/// A machine that is reached through a command which starts its ndtune-runner. With neither, it is this machine.
struct Remote {
    QString name;
    QString command;
};

/// They come from the user's settings alone: no opened file can name a command to run.
std::vector<Remote> readRemotes(const Settings& settings);
void writeRemotes(Settings& settings, const std::vector<Remote>& remotes);

/// The remote's name, or "this machine".
QString machineText(const QString& machine);

} // namespace ndtune
