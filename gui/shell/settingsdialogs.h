#pragma once

#include "gui/shell/workbench.h"

namespace ndtune {

/// The options of a search that the tool bar has no room for.
void editSearchOptions(QWidget* parent, Workbench& workbench);

/// They come from the user's settings alone: no opened file can name a command to run.
std::vector<Remote> savedRemotes();
/// Returns whether the user saved the list.
bool editRemotes(QWidget* parent);

} // namespace ndtune
