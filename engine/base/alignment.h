#pragma once

#include <string>
#include <vector>

namespace ndtune {

/// One line for each row, with the cells in columns two blanks apart.
std::vector<std::string> alignColumns(const std::vector<std::vector<std::string>>& rows);

} // namespace ndtune
