#include "engine/table/clipboard.h"
#include "engine/table/compare.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"

namespace ndtune {

namespace {

const TableFormat& formatOf(Dialect dialect)
{
    constexpr const char* names[] = {"acl", "acl-header", "acl-wbsm", "json", "json"};
    return formatNamed(names[static_cast<int>(dialect)]);
}

} // namespace

Table::Table(Dialect dialect) : Table(formatOf(dialect)) {}

Dialect Table::dialect() const
{
    for (const Dialect dialect : allDialects) {
        if (&formatOf(dialect) == &format())
            return dialect;
    }
    return Dialect::Other;
}

void Losses::add(const Row& row, Dialect dialect)
{
    add(row, formatOf(dialect).fields);
}
std::string toString(Dialect dialect)
{
    return formatOf(dialect).name;
}
std::string dialectTitle(Dialect dialect)
{
    return formatOf(dialect).title;
}
bool hasColumn(Dialect dialect, Column column)
{
    return hasColumn(formatOf(dialect), column);
}
Conversion convert(const Table& table, Dialect dialect)
{
    return convert(table, formatOf(dialect));
}
Dialect dialectToSave(const Table& table, std::string_view path)
{
    return Table(formatToSave(table, path)).dialect();
}
std::shared_ptr<const TableLayout> cleanLayout(Dialect dialect)
{
    return formatOf(dialect).freshLayout();
}
CellBlock blockOfRows(const std::vector<Row>& rows, Dialect dialect)
{
    return blockOfRows(rows, formatOf(dialect));
}
Merge mergeTables(const std::vector<const Table*>& tables, Dialect dialect)
{
    return mergeTables(tables, formatOf(dialect));
}

} // namespace ndtune
