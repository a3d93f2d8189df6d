#pragma once

#include "engine/cli/command.h"

namespace ndtune {

/// Part of addCaptureCommands.
void addApplyCommand(Command program);

} // namespace ndtune
