#pragma once

#include "engine/table/table.h"

#include <QString>

#include <memory>

class QMenu;

namespace ndtune {

class TablePage;

// What the editor does to a file that holds more than rows, as MNN's cache does.

void dropBinaries(TablePage& page);
/// Adds an entry for each of the file's devices, which drops the others.
void listDevicesToKeep(TablePage& page, QMenu& menu);
/// Marks what the release that wrote the other cache would drop.
void checkAgainst(TablePage& page, const std::shared_ptr<const Table>& other, const QString& otherName);

} // namespace ndtune
