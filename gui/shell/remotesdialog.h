#pragma once

#include "gui/model/remotes.h"

#include <QString>

#include <optional>

class QWidget;

namespace ndtune {

/// Lets the user change the list. Unless it is cancelled, it returns the machine to use now: a remote that was added,
/// else what became of the one named `chosen`.
std::optional<Remote> editRemotes(QWidget* parent, const QString& chosen);

} // namespace ndtune
