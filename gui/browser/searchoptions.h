#pragma once

#include "gui/model/tuning.h"

#include <QWidget>

namespace ndtune {

/// The options of a search that the form has no room for.
void editSearchOptions(QWidget* parent, Tuning& tuning);

} // namespace ndtune
