#pragma once

#include <QString>

#include <optional>
#include <vector>

class QWidget;

namespace ndtune {

/// A machine that is reached through a command which starts its ndtune-runner. With neither, it is this machine.
struct Remote {
    QString name;
    QString command;
};

/// They come from the user's settings alone: no opened file can name a command to run.
std::vector<Remote> savedRemotes();
/// This machine, where no saved remote has the name.
Remote savedRemote(const QString& name);
/// Lets the user change the list. Unless it is cancelled, it returns the machine to use now: a remote that was added,
/// else what became of the one named `chosen`.
std::optional<Remote> editRemotes(QWidget* parent, const QString& chosen);

} // namespace ndtune
