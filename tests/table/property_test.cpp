#include "engine/table/edits.h"
#include "engine/table/history.h"
#include "engine/table/limits.h"
#include "tests/table/tables.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

using namespace ndtune;
using namespace ndtune::test;

namespace {

std::size_t below(std::size_t limit)
{
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

std::string oneOf(const std::vector<std::string>& texts)
{
    return texts[below(texts.size())];
}

std::string anyText()
{
    std::string text = oneOf({"a", "b", "lws", "7", "key", "#"});
    for (auto pieces = below(3); pieces > 0; --pieces)
        text += oneOf({"_g76_MP12", " x", ",", "\"", "\\", "\xc3\xa9", "|", "wbsm", ",1,2,3", "'"});
    return text;
}

const TableFormat& anyFormat()
{
    return formatNamed(oneOf({"json", "acl", "acl-header", "acl-wbsm"}));
}

Row anyRow()
{
    Row row{anyText(), {below(3), below(2000), below(maxTableNumber)}, static_cast<int>(below(7)) - 3};
    if (below(2) == 0)
        return row;
    row.parameters = {{anyText(), anyText()}, {"N", -static_cast<std::int64_t>(below(9))}, {"R", double(below(9)) / 4}};
    row.device = oneOf({"", "A\n", "B"});
    row.timeMs = std::ldexp(double(below(1 << 30)) / 7, -static_cast<int>(below(60)));
    row.verified = below(2) == 0;
    return row;
}

/// A clean table, or one that has been through other programs.
Table anyTable()
{
    if (below(2) == 0)
        return Table(anyFormat());
    const std::string separator = oneOf({";", ",", "\t", " ; "});
    const std::string end = oneOf({"\n", "\r\n"});
    std::string text = oneOf({"", "\xef\xbb\xbf"}) + oneOf({"", "lws" + end, "My table" + end});
    for (auto rows = 1 + below(5); rows > 0; --rows)
        text +=
            oneOf({"a", "b", "\"c\""}) + separator + "4" + separator + "02" + separator + "1" + oneOf({end, end + end});
    return tableOf(text + oneOf({"", "d;1;1;1"}));
}

TablePatch anyPatch(const Table& table)
{
    if (below(8) == 0)
        return patchToBecome(table, convert(table, anyFormat()).table);
    if (below(8) == 0)
        return patchToRemoveHidden(table);
    PatchBuilder builder(table);
    for (auto changes = below(4); changes > 0; --changes) {
        const auto kind = table.size() == 0 ? 0 : below(3);
        if (kind == 0)
            builder.put(anyRow());
        else if (kind == 1)
            builder.replace(below(table.size()), anyRow());
        else
            builder.remove(below(table.size()));
    }
    return builder.patch();
}

} // namespace

RC_GTEST_PROP(TableProperty, WhatIsSavedIsReadBack, ())
{
    Table table = anyTable();
    for (auto steps = below(6); steps > 0; --steps)
        table.apply(anyPatch(table));
    const std::string bytes = formatTable(table);
    RC_LOG() << bytes;
    const Table read = tableOf(bytes);
    RC_ASSERT(read.size() == table.size());
    RC_ASSERT(read.format().name == table.format().name);
    for (std::size_t index = 0; index < table.size(); ++index)
        RC_ASSERT(read.row(index) == table.row(index));
    RC_ASSERT(formatTable(read) == bytes);
}

RC_GTEST_PROP(TableProperty, EveryRowIsFoundAfterRemovalsAndTheirUndoing, ())
{
    Table table;
    for (auto rows = 1 + below(200); rows > 0; --rows)
        table.put({.key = "key" + std::to_string(rows)});
    const auto assertAllFound = [&] {
        for (std::size_t index = 0; index < table.size(); ++index)
            RC_ASSERT(table.isInEffect(index));
    };
    PatchBuilder builder(table);
    for (auto removals = 1 + below(20); removals > 0; --removals)
        builder.remove(below(table.size()));
    const TablePatch undo = table.apply(builder.patch());
    assertAllFound();
    for (const auto& [index, entry] : undo.inserted)
        RC_ASSERT(!table.indexOf(entry->row.key, ""));
    table.apply(undo);
    assertAllFound();
}

RC_GTEST_PROP(TableProperty, UndoAndRedoRestoreEveryByte, ())
{
    TableHistory history(anyTable());
    std::map<std::uint64_t, std::string> bytes{{history.state(), formatTable(*history.table())}};
    for (auto steps = below(20); steps > 0; --steps) {
        const auto kind = below(4);
        if (kind == 0)
            history.undo();
        else if (kind == 1)
            history.redo();
        else
            history.apply(anyPatch(*history.table()), "edit");
        const Table& table = *history.table();
        const std::string now = formatTable(table);
        RC_ASSERT(bytes.emplace(history.state(), now).first->second == now);
        for (std::size_t index = 0; index < table.size(); ++index) {
            std::size_t first = 0;
            while (table.row(first).key != table.row(index).key || table.row(first).device != table.row(index).device)
                ++first;
            RC_ASSERT(table.indexOf(table.row(index).key, table.row(index).device).value_or(table.size()) == first);
        }
    }
    while (!history.undoName().empty())
        history.undo();
    RC_ASSERT(formatTable(*history.table()) == bytes[0]);
}
