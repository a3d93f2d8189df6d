#include "engine/table/acl/aclline.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Passes text on in pieces that end with a line. A large table's whole text would cost more in page faults than it
/// does to make.
class LineWriter {
public:
    LineWriter(const PieceSink& write, std::string lineEnd) : m_write(write), m_lineEnd(std::move(lineEnd)) {}

    void add(std::string_view lines)
    {
        constexpr std::size_t pieceBytes = 1 << 18;
        if (!m_text.empty() && m_text.back() != '\n' && m_text.back() != '\r')
            m_text += m_lineEnd;
        if (m_text.size() >= pieceBytes && m_text.back() == '\n')
            flush();
        m_text += lines;
    }

    void flush()
    {
        m_write(m_text);
        m_text.clear();
    }

private:
    const PieceSink& m_write;
    std::string m_lineEnd;
    std::string m_text;
};

void writeAfresh(const Table& table, LineWriter& writer)
{
    const bool hasWbsm = table.format().holds(Field::Wbsm);
    writer.add(hasWbsm ? "lws wbsm\n" : &table.format() != &aclFormat() ? "lws\n" : "");
    std::string line;
    for (const auto& entry : table.entries()) {
        line = entry->row.key;
        for (const auto size : entry->row.lws)
            line.append(1, ';').append(std::to_string(size));
        if (hasWbsm)
            line.append(1, ';').append(std::to_string(entry->row.wbsm));
        writer.add(line.append(1, '\n'));
    }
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

/// Visits the rows in their order, each with its columns, and the other lines between them.
template <typename VisitFiller, typename VisitRow>
void walkLayout(const Table& table, const VisitFiller& visitFiller, const VisitRow& visitRow)
{
    const AclLayout& layout = aclLayoutOf(table);
    AclColumns columns;
    auto filler = layout.fillers.begin();
    const auto visitFillersBefore = [&](std::size_t offset) {
        for (; filler != layout.fillers.end() && filler->offset < offset; ++filler) {
            visitFiller(*filler);
            columns = filler->columns;
        }
    };
    visitFillersBefore(layout.firstRowOffset);
    for (const auto& entry : table.entries()) {
        visitFillersBefore(entry->offset);
        visitRow(*entry, columns);
    }
    visitFillersBefore(layout.text.size());
}

bool canKeepLayout(const Table& table)
{
    const AclLayout& layout = aclLayoutOf(table);
    // Headings count as such only above a row.
    bool fits = !layout.text.empty() && (table.size() > 0 || layout.firstRowOffset >= layout.text.size());
    // Files that were joined may have a part without the column.
    if (fits && table.format().holds(Field::Wbsm))
        walkLayout(
            table, [](const auto&) {},
            [&](const TableEntry& entry, const AclColumns& columns) {
                fits = fits && (entry.row.wbsm == 0 || columns.wbsm);
            });
    return fits;
}

void writeInLayout(const Table& table, LineWriter& writer)
{
    const AclLayout& layout = aclLayoutOf(table);
    const std::string_view source = layout.text;
    const auto writeRow = [&](const TableEntry& entry, const AclColumns& columns) {
        const auto old = source.substr(entry.offset, entry.length);
        if (old.empty())
            return writer.add(formatLike({.separator = layout.separator}, columns, entry.row) + layout.lineEnd);
        if (!entry.edited)
            return writer.add(old);
        const auto end = std::min(old.find_first_of("\r\n"), old.size());
        writer.add(formatLike(splitCells(old.substr(0, end)), columns, entry.row).append(old.substr(end)));
    };
    walkLayout(table, [&](const auto& filler) { writer.add(source.substr(filler.offset, filler.length)); }, writeRow);
}

} // namespace

void writeAclTable(const Table& table, const PieceSink& write)
{
    LineWriter writer(write, aclLayoutOf(table).lineEnd);
    (canKeepLayout(table) ? writeInLayout : writeAfresh)(table, writer);
    writer.flush();
}

} // namespace ndtune
