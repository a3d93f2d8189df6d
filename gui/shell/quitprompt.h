#pragma once

#include "gui/model/exports.h"

#include <functional>

class QWidget;

namespace ndtune {

class SourcePanel;

/// Asks about edited sources and measurements by hand. `then` runs once they are saved or given up, at once where
/// there are none, and never where the user cancels.
void confirmQuit(QWidget& window, OpenWork& work, Exports& exports, SourcePanel& source,
                 const std::function<void()>& then);

} // namespace ndtune
