#include "engine/table/cells.h"

#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::string_view separators = ";\t,|";
constexpr std::size_t cellsInRow = 4;

/// Reads a cell that starts with a quote, and leaves `line` after the closing one.
std::optional<std::string> takeQuoted(std::string_view& line)
{
    std::string cell;
    for (std::size_t at = 1; at < line.size(); ++at) {
        if (line[at] == '"' && !line.substr(++at).starts_with('"')) {
            line.remove_prefix(at);
            return cell;
        }
        cell += line[at];
    }
    return std::nullopt;
}

/// Only where every digit is shown: "1.02E+03" is how a spreadsheet rounds 1024.
std::optional<std::int64_t> parseScientific(std::string_view mantissa, std::int64_t exponent)
{
    const auto point = std::min(mantissa.find_first_of(".,"), mantissa.size());
    const auto decimals = mantissa.substr(std::min(point + 1, mantissa.size()));
    const auto shifted = static_cast<std::size_t>(exponent);
    if (exponent < 0 || shifted > decimals.size() || decimals.find_first_not_of('0', shifted) != std::string_view::npos)
        return std::nullopt;
    return parseInteger(std::string(mantissa.substr(0, point)).append(decimals.substr(0, shifted)));
}

Cells splitOnce(std::string_view line)
{
    // A spreadsheet pads short lines with its own separator, which need not be the line's.
    line = line.substr(0, line.find_last_not_of(";\t,| ") + 1);
    Cells best;
    for (const char separator : separators) {
        auto values = splitAt(line, separator);
        while (!values.empty() && values.back().empty())
            values.pop_back();
        if (values.size() > best.values.size() || separator == separators.front())
            best = {std::move(values), separator};
        if (best.values.size() >= cellsInRow || line.empty())
            break;
    }
    return best;
}

} // namespace

std::vector<std::string> splitAt(std::string_view line, char separator)
{
    std::vector<std::string> cells;
    cells.reserve(cellsInRow + 1);
    for (;;) {
        auto end = line.find(separator);
        const auto plain = withoutPadding(line.substr(0, end));
        std::optional<std::string> quoted;
        if (plain.starts_with('"')) {
            auto rest = line.substr(static_cast<std::size_t>(plain.data() - line.data()));
            if ((quoted = takeQuoted(rest))) {
                line = rest;
                end = line.find(separator);
                *quoted += withoutPadding(line.substr(0, end));
            }
        }
        cells.emplace_back(quoted ? withoutPadding(*quoted) : plain);
        if (end == std::string_view::npos)
            return cells;
        line.remove_prefix(end + 1);
    }
}

Cells splitCells(std::string_view line)
{
    Cells cells = splitOnce(line);
    // A spreadsheet that took the whole row for one cell saves it in quotes.
    if (cells.values.size() == 1 && cells.values[0].find_first_of(separators) != std::string::npos)
        cells = splitOnce(std::string(cells.values[0]));
    // ACL from 21.02 takes blanks between the numbers for separators.
    if (cells.values.size() == 2 || cells.values.size() == 3) {
        std::vector<std::string> values{cells.values[0]};
        for (std::size_t index = 1; index < cells.values.size(); ++index) {
            for (const auto word : split(cells.values[index], " \t")) {
                if (!word.empty())
                    values.emplace_back(word);
            }
        }
        const auto isNumber = [](const std::string& cell) { return parseInteger(cell).has_value(); };
        if (values.size() >= cellsInRow && std::all_of(values.begin() + 1, values.end(), isNumber))
            cells.values = std::move(values);
    }
    return cells;
}

std::string quotedCell(const std::string& text)
{
    if (text.find_first_of(";\t,|\"") == std::string::npos)
        return text;
    std::string quoted = "\"";
    for (const char c : text)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

std::optional<std::int64_t> parseCellInteger(std::string_view cell)
{
    if (const auto mark = cell.find_first_of("Ee"); mark != std::string_view::npos)
        return parseScientific(cell.substr(0, mark), parseInteger(cell.substr(mark + 1)).value_or(-1));
    // Three zeros stay an error: "1.000" is a thousand in much of the world.
    if (cell.ends_with(".0") || cell.ends_with(",0"))
        cell.remove_suffix(2);
    else if (cell.ends_with(".00") || cell.ends_with(",00"))
        cell.remove_suffix(3);
    return parseInteger(cell);
}

} // namespace ndtune
