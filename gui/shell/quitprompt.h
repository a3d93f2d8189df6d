#pragma once

#include <functional>

class QWidget;

namespace ndtune {

class SourcePanel;

/// Asks about edited sources. `then` runs once they are saved or given up, at once where there are none, and never
/// where the user cancels.
void confirmQuit(QWidget& window, SourcePanel& source, const std::function<void()>& then);

} // namespace ndtune
