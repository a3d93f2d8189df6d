#include "engine/table/clipboard.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/table/cells.h"
#include "engine/table/formats.h"

#include <algorithm>
#include <map>

namespace ndtune {

namespace {

const std::string pastedText = "the pasted text";

bool needsApostrophe(std::string_view cell)
{
    const auto first = cell.find_first_not_of('\'');
    return first != std::string_view::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos &&
           !parseReal(cell);
}

std::optional<std::vector<Row>> rowsUnderTitles(const CellBlock& block)
{
    std::map<Column, std::size_t> places;
    for (std::size_t place = 0; place < block[0].size(); ++place) {
        const auto column = parseColumn(block[0][place]);
        if (column && infoOf(*column).editable && column != Column::Target && column != Column::ComputeUnits)
            places.emplace(*column, place);
    }
    for (const Column needed : {Column::Key, Column::X, Column::Y, Column::Z}) {
        if (!places.contains(needed))
            return std::nullopt;
    }
    std::vector<Row> rows;
    for (std::size_t line = 1; line < block.size(); ++line) {
        if (join(block[line], "").empty())
            continue;
        Row row;
        try {
            for (const auto& [column, place] : places) {
                const std::string cell = place < block[line].size() ? block[line][place] : "";
                if (!cell.empty() || column <= Column::Z)
                    row = withCell(row, column, cell);
            }
            if (row.key.empty())
                throw InputError("a key cannot be empty");
        } catch (const InputError& error) {
            throw InputError(pastedText, line + 1, error.cause());
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace

std::string formatBlock(const CellBlock& block)
{
    std::string text;
    for (const auto& line : block) {
        for (std::size_t place = 0; place < line.size(); ++place) {
            std::string cell = (needsApostrophe(line[place]) ? "'" : "") + line[place];
            std::ranges::replace_if(cell, [](char c) { return c == '\n' || c == '\r'; }, ' ');
            text +=
                (place > 0 ? "\t" : "") + (cell.find_first_of("\t\"") == std::string::npos ? cell : quotedCell(cell));
        }
        text += '\n';
    }
    return text;
}

CellBlock parseBlock(std::string_view text)
{
    CellBlock block;
    for (const auto line : splitLines(text)) {
        for (auto& cell : block.emplace_back(splitAt(line, '\t'))) {
            if (cell.starts_with('\'') && needsApostrophe(cell))
                cell.erase(0, 1);
        }
    }
    return block;
}

CellBlock blockOfRows(const std::vector<Row>& rows, const TableFormat& format)
{
    using enum Column;
    CellBlock block(rows.size() + 1);
    for (const Column column : {Key, X, Y, Z, Wbsm, Parameters, GlobalSize, Device}) {
        if (!hasColumn(format, column))
            continue;
        block[0].emplace_back(infoOf(column).title);
        for (std::size_t index = 0; index < rows.size(); ++index)
            block[index + 1].push_back(cellText(rows[index], column));
    }
    return block;
}

std::optional<std::vector<Row>> rowsOfText(const std::string& text)
{
    const CellBlock block = parseBlock(text);
    if (block.empty())
        return std::nullopt;
    if (auto rows = rowsUnderTitles(block))
        return rows;
    const auto isRow = [](std::string_view line) {
        const auto cells = splitCells(line).values;
        return cells.size() >= 4 && !parseReal(cells[0]);
    };
    if (!trimmed(text).starts_with("{\"") && !text.starts_with("{\n") && std::ranges::none_of(splitLines(text), isRow))
        return std::nullopt;
    const ParsedTable parsed = parseTable(text, pastedText);
    parsed.throwFirstError(pastedText);
    return parsed.table.rowsInEffect();
}

} // namespace ndtune
