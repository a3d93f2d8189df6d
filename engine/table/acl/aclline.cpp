#include "engine/table/acl/aclline.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/limits.h"

#include <algorithm>

namespace ndtune {

namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool startsLikeNumber(std::string_view cell)
{
    const auto first = cell.find_first_not_of("+-.(");
    return first != std::string_view::npos && isDigit(cell[first]);
}

/// "LWS[0]" gives "lws0".
std::string bareName(std::string_view cell)
{
    std::string name = lowerCase(cell);
    std::erase_if(name, [](char c) { return !isDigit(c) && (c < 'a' || c > 'z'); });
    return name;
}

std::optional<std::size_t> axisOfName(std::string_view name)
{
    for (const std::string_view prefix : {"lws", "localworksize", "localsize", "local", "l"}) {
        if (name.size() == prefix.size() + 1 && name.starts_with(prefix))
            name.remove_prefix(prefix.size());
    }
    const auto at = name.size() == 1 ? std::string_view("xyz012").find(name[0]) : std::string_view::npos;
    return at == std::string_view::npos ? std::nullopt : std::optional(at % 3);
}

std::int64_t numberIn(const std::string& cell, const char* what, std::int64_t least)
{
    const auto number = parseCellInteger(cell);
    if (number && *number >= least && *number <= maxTableNumber)
        return *number;
    if (cell.empty())
        throw InputError(formatText("{} is empty", what));
    throw InputError(
        formatText("{} is {}, but must be a whole number from {} to {}", what, inQuotes(cell), least, maxTableNumber));
}

} // namespace

std::optional<AclColumns> columnsOfHeader(const Cells& cells)
{
    std::string words;
    for (const auto& cell : cells.values) {
        if (cell.find_first_not_of("lwsbmLWSBM ") != std::string::npos)
            return std::nullopt;
        words += bareName(cell);
    }
    if (words == "lws")
        return AclColumns{};
    if (words == "lwswbsm" || words == "wbsm" || words == "wbsmlws")
        return AclColumns{.wbsm = 4};
    return std::nullopt;
}

std::optional<AclColumns> columnsOfNames(const Cells& cells)
{
    constexpr std::string_view keyNames[] = {"key", "kernelid", "configid", "id", "kernel", "kernelname", "name"};
    AclColumns columns;
    std::size_t keyRank = std::size(keyNames);
    std::array<bool, 3> found{};
    for (std::size_t index = 0; index < cells.values.size(); ++index) {
        if (startsLikeNumber(cells.values[index]))
            return std::nullopt;
        const std::string name = bareName(cells.values[index]);
        const auto rank = static_cast<std::size_t>(std::ranges::find(keyNames, name) - keyNames);
        if (rank < keyRank) {
            keyRank = rank;
            columns.key = index;
        } else if (name == "wbsm") {
            columns.wbsm = index;
        } else if (const auto axis = axisOfName(name); axis && !found[*axis]) {
            found[*axis] = true;
            columns.lws[*axis] = index;
        }
    }
    const bool complete = keyRank < std::size(keyNames) && found == std::array{true, true, true};
    return complete ? std::optional(columns) : std::nullopt;
}

AclColumns columnsForLine(const Cells& cells, AclColumns columns)
{
    const auto& values = cells.values;
    const auto first = std::ranges::find_if(values, [](const std::string& cell) { return !cell.empty(); });
    const auto shift = static_cast<std::size_t>(first - values.begin());
    if (columns.key != 0 || shift == 0 || values.size() < shift + widthOf(columns) || parseCellInteger(*first))
        return columns;
    columns.key += shift;
    for (auto& column : columns.lws)
        column += shift;
    if (columns.wbsm)
        *columns.wbsm += shift;
    return columns;
}

std::size_t widthOf(const AclColumns& columns)
{
    return std::max({columns.key, std::ranges::max(columns.lws), columns.wbsm.value_or(0)}) + 1;
}

bool hasNoNumbers(const Cells& cells)
{
    if (cells.values.size() != 1)
        return std::none_of(cells.values.begin() + 1, cells.values.end(), startsLikeNumber);
    // "key 4 2 1" is a row without separators.
    const auto words = split(cells.values[0], " ");
    return words.size() < 4 ||
           !std::all_of(words.end() - 3, words.end(), [](auto word) { return parseInteger(word).has_value(); });
}

void requireAclKey(std::string_view key)
{
    const auto fail = [&](const char* cause) { throw InputError("the key " + inQuotes(key) + " " + cause); };
    if (key.find(';') != std::string_view::npos)
        fail("holds a ';', which ends a key in an ACL table");
    if (withoutPadding(key) != key)
        fail("starts or ends with a blank, which an ACL table cannot keep");
    if (key.starts_with('"') || key.starts_with('{'))
        fail("starts with a quote or a brace, which an ACL table cannot keep");
    if (key.starts_with("\xff\xfe") || key.starts_with("\xfe\xff"))
        fail("starts with the mark of UTF-16, as when files of two encodings are joined");
}

Row rowOfCells(Cells cells, const AclColumns& columns)
{
    auto& values = cells.values;
    if (values.size() < widthOf(columns)) {
        const char* form = columns.wbsm ? "key;x;y;z;wbsm, as the header names wbsm" : "key;x;y;z";
        throw InputError(formatText("a row is {}, but {} has {}", form, inQuotes(join(values, ";")),
                                    countOf(values.size(), "field")));
    }
    Row row{.key = std::move(values[columns.key])};
    requireValidKey(row.key);
    requireAclKey(row.key);
    constexpr const char* axes[] = {"x", "y", "z"};
    for (std::size_t axis = 0; axis < 3; ++axis)
        row.lws[axis] = static_cast<std::uint64_t>(numberIn(values[columns.lws[axis]], axes[axis], 0));
    if (columns.wbsm)
        row.wbsm = static_cast<int>(numberIn(values[*columns.wbsm], "wbsm", -maxTableNumber - 1));
    return row;
}

} // namespace ndtune
