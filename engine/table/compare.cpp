#include "engine/table/compare.h"

#include "engine/table/edits.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace ndtune {

TableDiff diffTables(const Table& left, const Table& right)
{
    if (!left.format().holds(Field::Device) && right.format().holds(Field::Device)) {
        TableDiff diff = diffTables(right, left);
        for (auto& difference : diff.differences)
            std::swap(difference.left, difference.right);
        return diff;
    }
    TableDiff diff;
    std::vector<bool> matched(right.size());
    for (std::size_t index = 0; index < left.size(); ++index) {
        if (!left.isInEffect(index))
            continue;
        const Row& row = left.row(index);
        const auto other = right.indexOf(row.key, right.format().deviceOf(row));
        if (other)
            matched[*other] = true;
        if (other && sameSettings(row, right.row(*other)))
            ++diff.same;
        else
            diff.differences.push_back({&row, other ? &right.row(*other) : nullptr});
    }
    for (std::size_t index = 0; index < right.size(); ++index) {
        if (!matched[index] && right.isInEffect(index))
            diff.differences.push_back({nullptr, &right.row(index)});
    }
    std::ranges::sort(diff.differences, {}, [](const RowDifference& difference) {
        return std::tie(difference.either().key, difference.either().device);
    });
    return diff;
}

Merge mergeTables(const std::vector<const Table*>& tables, const TableFormat& format)
{
    Table merged(format);
    Losses losses;
    std::vector<std::size_t> sources;
    std::map<std::size_t, MergeConflict> conflicts;
    for (std::size_t source = 0; source < tables.size(); ++source) {
        for (Row& row : tables[source]->rowsInEffect()) {
            losses.add(row, format.fields);
            if (row.rewrite && !format.holds(Field::Rewrite))
                continue;
            row = format.fitted(std::move(row));
            const auto index = merged.indexOf(row.key, row.device);
            if (!index) {
                merged.put(row);
                sources.push_back(source);
            } else if (const Row& held = merged.row(*index);
                       conflicts.contains(*index) || !sameSettings(held, row) ||
                       (!row.program.empty() && row.sourceHash != held.sourceHash)) {
                const MergeConflict first{*index, {{sources[*index], held}}};
                conflicts.try_emplace(*index, first).first->second.choices.push_back({source, std::move(row)});
            } else if (row.verified && !held.verified) {
                merged.put(row);
                sources[*index] = source;
            }
        }
    }
    Merge merge{merged.rowsInEffect(), {}, losses.phrases()};
    for (const Table* table : tables) {
        if (&table->format() != &format)
            std::ranges::copy(describeExtras(*table), std::back_inserter(merge.dropped));
    }
    for (auto& [index, conflict] : conflicts)
        merge.conflicts.push_back(std::move(conflict));
    return merge;
}

CatchUp catchUp(const Table& base, const Table& mine, const Table& theirs)
{
    const auto rowIn = [](const Table& table, const Row& like) {
        const auto index = table.indexOf(like.key, table.format().deviceOf(like));
        return index ? std::optional(table.row(*index)) : std::nullopt;
    };
    CatchUp result;
    PatchBuilder builder(mine);
    for (const Row& row : theirs.rowsInEffect()) {
        const auto old = rowIn(base, row);
        const auto own = rowIn(mine, row);
        if (old != row && own == old)
            builder.put(row);
        else if (old != row && own != row)
            ++result.conflicts;
    }
    for (std::size_t index = 0; index < mine.size(); ++index) {
        const auto old = rowIn(base, mine.row(index));
        if (!old || rowIn(theirs, *old))
            continue;
        if (rowIn(mine, *old) == old)
            builder.remove(index);
        else
            result.conflicts += mine.isInEffect(index);
    }
    result.patch = builder.patch();
    return result;
}

} // namespace ndtune
