#pragma once

#include "gui/shell/workbench.h"

namespace ndtune {

/// The options of a search that the tool bar has no room for.
void editSearchOptions(QWidget* parent, Workbench& workbench);

} // namespace ndtune
