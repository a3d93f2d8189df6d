#pragma once

#include "engine/base/json.h"

#include <string>
#include <vector>

namespace ndtune {

// Results go to standard output and all else to standard error. Control characters are escaped on the way.

void printLine(const std::string& text);
void printJson(const Json& json);
/// Rows of cells in aligned columns.
void printColumns(const std::vector<std::vector<std::string>>& rows);

void printNote(const std::string& text);
void printWarning(const std::string& text);
void printError(const std::string& text);

/// Throws Error where standard output could not be written, as on a full disk.
void finishOutput();

} // namespace ndtune
