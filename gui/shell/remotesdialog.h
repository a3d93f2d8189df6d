#pragma once

#include "gui/model/devices.h"

#include <optional>

class QWidget;

namespace ndtune {

/// Lets the user change the list. Unless it is cancelled, it returns the machine to use now: a remote that was added,
/// else what became of the one in use.
std::optional<Remote> editRemotes(QWidget* parent, Devices& devices);

} // namespace ndtune
