#pragma once

class QWidget;

namespace ndtune {

class SourcePanel;
class Workbench;

/// Asks about edited sources and measurements by hand. Returns whether the window may close now. Where the user
/// saves, it is closed again once the files are written.
bool confirmQuit(QWidget& window, Workbench& workbench, SourcePanel& source);

} // namespace ndtune
