#include "engine/table/edits.h"

#include "engine/base/text.h"
#include "engine/table/limits.h"

#include <algorithm>
#include <unordered_set>

namespace ndtune {

const Row& PatchBuilder::row(std::size_t index) const
{
    const auto changed = m_replaced.find(index);
    return changed == m_replaced.end() ? m_table.row(index) : changed->second;
}

void PatchBuilder::replace(std::size_t index, Row row)
{
    row = m_table.format().fitted(std::move(row), &m_table.row(index));
    if (row == m_table.row(index))
        m_replaced.erase(index);
    else
        m_replaced[index] = std::move(row);
}

void PatchBuilder::setCell(std::size_t index, Column column, std::string_view text)
{
    replace(index, withCell(row(index), column, text));
}

void PatchBuilder::put(const Row& row)
{
    const auto index = m_table.indexOf(row.key, m_table.format().deviceOf(row));
    if (index)
        replace(*index, row);
    else
        m_added.put(row);
}

TablePatch PatchBuilder::patch() const
{
    TablePatch patch{.removed = {m_removed.begin(), m_removed.end()}};
    auto removal = m_removed.begin();
    std::size_t removedAbove = 0;
    for (const auto& [index, row] : m_replaced) {
        for (; removal != m_removed.end() && *removal < index; ++removal)
            ++removedAbove;
        if (m_removed.contains(index))
            continue;
        patch.removed.push_back(index);
        patch.inserted.push_back({index - removedAbove, makeEntry(row, m_table.entries()[index].get())});
    }
    std::ranges::sort(patch.removed);
    std::size_t end = m_table.size() - m_removed.size();
    for (const auto& entry : m_added.entries())
        patch.inserted.push_back({end++, entry});
    return patch;
}

TablePatch patchToPut(const Table& table, const std::vector<Row>& rows)
{
    PatchBuilder builder(table);
    for (const Row& row : rows)
        builder.put(row);
    return builder.patch();
}

TablePatch patchToRemove(const Table& table, const std::vector<std::size_t>& indices)
{
    PatchBuilder builder(table);
    for (const std::size_t index : indices)
        builder.remove(index);
    return builder.patch();
}

TablePatch patchToRemoveHidden(const Table& table)
{
    TablePatch patch;
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (!table.isInEffect(index))
            patch.removed.push_back(index);
    }
    return patch;
}

TablePatch patchToBecome(const Table& table, const Table& other)
{
    TablePatch patch{.layout = other.layout()};
    for (std::size_t index = 0; index < table.size(); ++index)
        patch.removed.push_back(index);
    for (const auto& entry : other.entries())
        patch.inserted.push_back({patch.inserted.size(), entry});
    return patch;
}

std::optional<std::string> replaceIn(const std::string& text, const TextReplacement& replacement)
{
    const std::string searched = replacement.matchCase ? text : lowerCase(text);
    const std::string wanted = replacement.matchCase ? replacement.find : lowerCase(replacement.find);
    if (replacement.wholeCell)
        return searched == wanted ? std::optional(replacement.replacement) : std::nullopt;
    if (wanted.empty() || searched.find(wanted) == std::string::npos)
        return std::nullopt;
    std::string result;
    std::size_t from = 0;
    for (std::size_t at = 0; (at = searched.find(wanted, from)) != std::string::npos; from = at + wanted.size())
        result.append(text, from, at - from).append(replacement.replacement);
    return result.append(text, from);
}

TablePatch patchToReplaceText(const Table& table, const std::vector<std::size_t>& indices,
                              const TextReplacement& replacement)
{
    PatchBuilder builder(table);
    for (const std::size_t index : indices) {
        if (const auto text = replaceIn(cellText(table.row(index), replacement.column), replacement))
            builder.setCell(index, replacement.column, *text);
    }
    return builder.patch();
}

Conversion convert(const Table& table, const TableFormat& format)
{
    Table::Entries kept;
    std::unordered_set<std::string_view> keys;
    const bool dropsDevices = table.format().holds(Field::Device) && !format.holds(Field::Device);
    Losses losses;
    std::size_t hidden = 0;
    std::size_t rewritten = 0;
    std::size_t otherDevices = 0;
    std::size_t withParameters = 0;
    for (std::size_t index = 0; index < table.size(); ++index) {
        const Row& row = table.row(index);
        if (!table.isInEffect(index)) {
            ++hidden;
        } else if (row.rewrite && !format.holds(Field::Rewrite)) {
            ++rewritten;
        } else if (dropsDevices && !keys.insert(row.key).second) {
            ++otherDevices;
        } else {
            losses.add(row, format.fields);
            withParameters += !row.parameters.empty();
            Row held = format.fitted(row);
            kept.push_back(held == row ? table.entries()[index] : makeEntry(std::move(held)));
        }
    }

    auto warnings = format.arrange(kept);
    Conversion conversion{Table(format.freshLayout({&table}), std::move(kept)), losses.phrases(), std::move(warnings)};
    if (&format != &table.format())
        std::ranges::copy(describeExtras(table), std::back_inserter(conversion.dropped));
    if (rewritten > 0)
        conversion.dropped.push_back(countOf(rewritten) + " whose size is for a rewritten kernel");
    if (hidden > 0)
        conversion.dropped.push_back(countOf(hidden, "duplicate row") + " without effect");
    if (otherDevices > 0)
        conversion.dropped.push_back(countOf(otherDevices) + " whose key an earlier row has for another device");
    if (withParameters > 0 && !format.holds(Field::Parameters))
        conversion.warnings.push_back(
            "a local size that was tuned with parameters may be slow or illegal without them");
    return conversion;
}

} // namespace ndtune
