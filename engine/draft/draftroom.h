#pragma once

#include "engine/draft/drafttrial.h"

namespace ndtune {

/// Changes the choices so that the buffers have room for the trial's accesses out of bounds. Gives false where more
/// room cannot help.
bool addRoom(const DraftTrial& trial, DraftChoices& choices);

} // namespace ndtune
