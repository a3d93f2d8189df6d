#include "engine/base/alignment.h"

#include <algorithm>

namespace ndtune {

namespace {

/// In characters of UTF-8.
std::size_t widthOf(const std::string& cell)
{
    return static_cast<std::size_t>(std::ranges::count_if(cell, [](unsigned char c) { return (c & 0xc0) != 0x80; }));
}

} // namespace

std::vector<std::string> alignColumns(const std::vector<std::vector<std::string>>& rows)
{
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], widthOf(row[column]));
    }
    std::vector<std::string> lines;
    for (const auto& row : rows) {
        std::string& line = lines.emplace_back();
        for (std::size_t column = 0; column < row.size(); ++column)
            line.append(row[column]).append(widths[column] - widthOf(row[column]) + 2, ' ');
        line.erase(line.find_last_not_of(' ') + 1);
    }
    return lines;
}

} // namespace ndtune
