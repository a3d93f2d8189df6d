#include "engine/table/aclline.h"
#include "engine/table/tabletext.h"

#include <algorithm>

namespace ndtune {

namespace {

std::string formatAfresh(const Table& table)
{
    const Dialect dialect = table.dialect();
    std::string text = dialect == Dialect::AclWbsm ? "lws wbsm\n" : dialect == Dialect::AclHeader ? "lws\n" : "";
    std::size_t bytes = text.size();
    for (const auto& entry : table.entries())
        bytes += entry->row.key.size() + 16;
    text.reserve(bytes);
    for (const auto& entry : table.entries()) {
        text += entry->row.key;
        for (const auto size : entry->row.lws)
            text.append(1, ';').append(std::to_string(size));
        if (dialect == Dialect::AclWbsm)
            text.append(1, ';').append(std::to_string(entry->row.wbsm));
        text += '\n';
    }
    return text;
}

/// The row in the manner of the line that it replaces, whose other cells stay.
std::string formatLike(Cells cells, AclColumns columns, const Row& row)
{
    columns = columnsForLine(cells, columns);
    auto& values = cells.values;
    values.resize(std::max(values.size(), widthOf(columns)));
    values[columns.key] = row.key;
    for (std::size_t axis = 0; axis < 3; ++axis)
        values[columns.lws[axis]] = std::to_string(row.lws[axis]);
    if (columns.wbsm)
        values[*columns.wbsm] = std::to_string(row.wbsm);
    std::string line;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (index > 0)
            line += cells.separator;
        // ACL knows no quotes, and a key never needs them beside its separator.
        line += cells.separator == ';' && index == columns.key ? values[index] : quotedCell(values[index]);
    }
    return line;
}

} // namespace

std::string formatAclTable(const Table& table)
{
    const TableLayout& layout = *table.layout();
    const std::string_view source = layout.text;
    // Headings count as such only above a row.
    const bool emptied = table.size() == 0 && layout.firstRowOffset < source.size();
    if (source.empty() || emptied)
        return formatAfresh(table);

    std::string text;
    text.reserve(source.size() + 4096);
    const auto addLines = [&](std::string_view lines) {
        if (!text.empty() && text.back() != '\n' && text.back() != '\r')
            text += layout.lineEnd;
        text += lines;
    };
    AclColumns columns;
    auto filler = layout.fillers.begin();
    const auto addFillersBefore = [&](std::size_t offset) {
        for (; filler != layout.fillers.end() && filler->offset < offset; ++filler) {
            addLines(source.substr(filler->offset, filler->length));
            columns = filler->columns;
        }
    };

    addFillersBefore(layout.firstRowOffset);
    for (const auto& entry : table.entries()) {
        addFillersBefore(entry->offset);
        const auto old = source.substr(entry->offset, entry->length);
        if (!old.empty() && !entry->edited) {
            addLines(old);
            continue;
        }
        // Files that were joined may have a part without the column.
        if (entry->row.wbsm != 0 && !columns.wbsm)
            return formatAfresh(table);
        const auto end = std::min(old.find_first_of("\r\n"), old.size());
        if (old.empty())
            addLines(formatLike({.separator = layout.separator}, columns, entry->row) + layout.lineEnd);
        else
            addLines(formatLike(splitCells(old.substr(0, end)), columns, entry->row).append(old.substr(end)));
    }
    addFillersBefore(source.size());
    return text;
}

} // namespace ndtune
