#pragma once

#include "engine/qt/spacegrid.h"

#include <QString>

namespace ndtune {

/// A cell's tooltip. `other` is the run that is compared, or null.
QString cellText(const SpaceGrid& grid, GridCell cell, const RunIndex& index, const RunIndex* other);
/// One line for each cell that was tried.
QString gridCsv(const SpaceGrid& grid, const MapProjection& projection, const RunIndex& index);

} // namespace ndtune
