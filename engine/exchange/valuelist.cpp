#include "engine/exchange/valuelist.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/spreadsheet.h"
#include "engine/base/text.h"
#include "engine/base/value.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::uint64_t maxListBytes = 16 << 20;
constexpr std::size_t maxNotes = 100;
constexpr std::size_t maxColumns = 256;

using Cells = std::vector<std::string>;

/// A spreadsheet's error in a cell starts with # too, and its row must not vanish.
std::string_view withoutComment(std::string_view line)
{
    const std::size_t start = std::min(line.find('#'), line.size());
    return startsWithCellError(line.substr(start)) ? line : line.substr(0, start);
}

/// No value holds a separator, so each line may choose its own. One in quotes stays, to be refused as a value.
Cells cellsOf(std::string_view line)
{
    line = trimmed(withoutComment(line.substr(line.starts_with("\"#") ? 1 : 0)));
    const std::size_t strong = line.find_first_of(";\t|");
    const char separator = strong != std::string_view::npos           ? line[strong]
                           : line.find(',') != std::string_view::npos ? ','
                                                                      : ' ';
    Cells cells(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"')
            quoted = !quoted;
        else if (c != separator || quoted)
            cells.back() += c;
        else if (separator != ' ' || !cells.back().empty())
            cells.emplace_back();
    }
    for (std::string& cell : cells)
        cell = withPlainTruth(withoutPadding(trimmed(cell)));
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

/// The name that a header's cell stands for, or nothing.
std::string nameFor(const std::string& cell, const Cells& names)
{
    auto found = std::ranges::find(names, cell);
    if (found == names.end())
        found = std::ranges::find(names, lowerCase(cell), lowerCase);
    return found == names.end() ? "" : *found;
}

bool isNumber(const std::string& cell)
{
    return toNumber(parseValue(cell)).has_value();
}

bool hasNumber(const Cells& cells)
{
    return std::ranges::any_of(cells, isNumber);
}

class ListReader {
public:
    ListReader(std::string path, Cells columns, const Cells& names)
        : m_path(std::move(path)), m_columns(std::move(columns)), m_names(names)
    {
    }

    ValueList read()
    {
        const std::string text = readText(m_path, maxListBytes);
        const auto lines = splitLines(text);
        const std::size_t header = findHeader(lines);
        // Only the width can tell a title from a row of a list that has nothing but words.
        const bool onlyWords =
            header == 0 && std::ranges::none_of(lines, [](auto line) { return hasNumber(cellsOf(line)); });
        for (const std::string_view line : lines) {
            ++m_line;
            const Cells cells = cellsOf(line);
            if (cells.empty())
                continue;
            if (m_line < header && !std::ranges::all_of(cells, isNumber))
                note("taken as a title, since it stands above the header");
            else if (!m_started && !hasNumber(cells) &&
                     !(onlyWords && cells.size() == m_columns.size() && !namesColumn(cells)))
                readHeading(cells);
            else if (cells == m_header)
                note("the header is repeated");
            else
                readRow(cells);
        }
        if (m_unnoted > 0)
            m_list.notes.push_back(formatText("{}: {} more lines are passed over likewise", m_path, m_unnoted));
        if (m_list.rows.empty())
            throw InputError(m_path, 0, "has no rows of " + join(m_columns, ","));
        return std::move(m_list);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const { throw InputError(m_path, m_line, cause); }
    void note(const std::string& text)
    {
        if (m_list.notes.size() < maxNotes)
            m_list.notes.push_back(formatText("{}:{}: {}", m_path, m_line, text));
        else
            ++m_unnoted;
    }

    bool namesColumn(const Cells& cells) const
    {
        return std::ranges::any_of(cells, [&](const auto& cell) { return !nameFor(cell, m_names).empty(); });
    }

    /// The line that names only columns, where one comes before any row; else 0. A title above it may hold a number.
    std::size_t findHeader(const std::vector<std::string_view>& lines) const
    {
        const auto isName = [&](const std::string& cell) { return cell.empty() || !nameFor(cell, m_names).empty(); };
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const Cells cells = cellsOf(lines[index]);
            if (!cells.empty() && std::ranges::all_of(cells, isName))
                return index + 1;
            // A title is one cell, even if its blanks cut it into several.
            const auto content = trimmed(lines[index].substr(0, lines[index].find_last_not_of(",;\t| ") + 1));
            if (hasNumber(cells) && (isNumber(cells[0]) || content.find_first_of(",;\t|") != std::string_view::npos))
                break;
        }
        return 0;
    }

    void readHeading(const Cells& cells)
    {
        if (!namesColumn(cells))
            return note("taken as a title, since it has no number and names no column");
        m_columns.clear();
        if (cells.size() > maxColumns)
            fail(formatText("there are more than the limit of {} columns", maxColumns));
        for (const std::string& cell : cells) {
            const std::string name = nameFor(cell, m_names);
            // A data frame writes its index, and a spreadsheet its margin, under no name.
            if (name.empty() && !cell.empty())
                fail(formatText("the column {} is not one of {}", inQuotes(cell), join(m_names, ", ")));
            if (!name.empty() && std::ranges::count(m_columns, name) > 0)
                fail("two columns are called " + inQuotes(name));
            m_columns.push_back(name);
        }
        m_header = cells;
        m_started = true;
    }

    void readRow(const Cells& cells)
    {
        if (!m_started && cells.size() < m_columns.size()) {
            const Cells absent(m_columns.begin() + std::ssize(cells), m_columns.end());
            note(formatText("the rows give no {}, which keeps its value", join(absent, " or ")));
            m_columns.resize(cells.size());
        }
        m_started = true;
        if (cells.size() != m_columns.size())
            fail(formatText("this row has {} values, but the columns are {}", cells.size(), join(m_columns, ",")));

        ValueList::Row row{m_line};
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string& cell = cells[column];
            if (m_columns[column].empty())
                continue;
            if (cell.empty())
                fail("this row has no value for " + m_columns[column]);
            if (cell.find(',') != std::string::npos || (cell.ends_with(".000") && !cell.starts_with('0')))
                fail(formatText("{} is ambiguous; write numbers without separators of thousands", inQuotes(cell)));
            row.values[m_columns[column]] = cell;
        }
        if (const auto [first, isNew] = m_seen.try_emplace(row.values, m_line); !isNew)
            return note(formatText("the row repeats line {}, and counts once", first->second));
        if (m_list.rows.size() == ValueList::maxRows)
            fail(formatText("there are more than the limit of {} rows", ValueList::maxRows));
        m_list.rows.push_back(std::move(row));
    }

    std::string m_path;
    Cells m_columns;
    const Cells& m_names;
    Cells m_header;
    bool m_started = false; ///< the header or the first row has fixed the columns
    std::size_t m_line = 0;
    std::size_t m_unnoted = 0;
    std::map<std::map<std::string, std::string>, std::size_t> m_seen;
    ValueList m_list;
};

} // namespace

ValueList readValueList(const std::string& path, const std::vector<std::string>& columns,
                        const std::vector<std::string>& names)
{
    return ListReader(path, columns, names).read();
}

} // namespace ndtune
