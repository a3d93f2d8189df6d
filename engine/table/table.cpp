#include "engine/table/table.h"

#include "engine/table/formats.h"
#include "engine/table/layout.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ndtune {

namespace {

std::uint32_t identityHash(std::string_view key, std::string_view device)
{
    const std::hash<std::string_view> hash;
    return static_cast<std::uint32_t>(hash(key) + (device.empty() ? 0 : 31 * hash(device)));
}

/// Empties a slot of an index. A later slot moves up if a search for it passes the hole.
void freeSlot(auto& slots, std::size_t hole)
{
    const std::size_t mask = slots.size() - 1;
    for (std::size_t at = (hole + 1) & mask; slots[at].row != 0; at = (at + 1) & mask) {
        if (((at - slots[at].hash) & mask) >= ((at - hole) & mask))
            slots[std::exchange(hole, at)] = slots[at];
    }
    slots[hole] = {};
}

} // namespace

bool TablePatch::onlyReplaces() const
{
    return std::ranges::equal(removed, inserted, {}, {}, &Insertion::index);
}

std::shared_ptr<const TableEntry> makeEntry(Row row, const TableEntry* old)
{
    if (!old)
        return std::make_shared<const TableEntry>(TableEntry{std::move(row)});
    return std::make_shared<const TableEntry>(TableEntry{std::move(row), old->line, old->offset, old->length, true});
}

Table::Table() : Table(jsonFormat()) {}

Table::Table(const TableFormat& format) : Table(format.freshLayout(), {}) {}

Table::Table(std::shared_ptr<const TableLayout> layout, Entries entries)
    : m_layout(std::move(layout)), m_entries(std::move(entries))
{
    rebuildIndex();
}

const TableFormat& Table::format() const
{
    return *m_layout->format;
}

const Row& Table::row(std::size_t index) const
{
    return m_entries[index]->row;
}

std::size_t Table::line(std::size_t index) const
{
    return m_entries[index]->line;
}

bool Table::isInEffect(std::size_t index) const
{
    return indexOf(row(index).key, row(index).device) == index;
}

std::optional<std::size_t> Table::indexOf(std::string_view key, std::string_view device) const
{
    const Slot slot = m_slots[slotFor(key, device, identityHash(key, device))];
    return slot.row == 0 ? std::nullopt : std::optional<std::size_t>(slot.row - 1);
}

const Row* Table::find(std::string_view key, std::string_view deviceName) const
{
    auto index = format().holds(Field::Device) ? indexOf(key, deviceName) : std::nullopt;
    if (!index)
        index = indexOf(key, {});
    return index ? &row(*index) : nullptr;
}

std::vector<Row> Table::rowsInEffect() const
{
    std::vector<Row> rows;
    rows.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) {
        if (isInEffect(index))
            rows.push_back(row(index));
    }
    return rows;
}

void Table::put(const Row& row)
{
    const auto index = indexOf(row.key, format().deviceOf(row));
    Row held = format().fitted(row, index ? &this->row(*index) : nullptr);
    if (index) {
        if (held != this->row(*index))
            m_entries[*index] = makeEntry(std::move(held), m_entries[*index].get());
        return;
    }
    const auto hash = identityHash(held.key, held.device);
    m_entries.push_back(makeEntry(std::move(held)));
    if (size() * 3 > m_slots.size() * 2)
        rebuildIndex();
    else
        addToIndex(size() - 1, hash);
}

TablePatch Table::apply(const TablePatch& patch)
{
    TablePatch undo;
    for (const std::size_t index : patch.removed)
        undo.inserted.push_back({index, m_entries.at(index)});
    for (const auto& insertion : patch.inserted)
        undo.removed.push_back(insertion.index);
    if (patch.layout)
        undo.layout = std::exchange(m_layout, patch.layout);

    if (patch.onlyReplaces()) {
        std::vector<bool> isRenamed(size());
        for (const auto& [index, entry] : patch.inserted) {
            isRenamed[index] = entry->row.key != row(index).key || entry->row.device != row(index).device;
            m_entries[index] = entry;
        }
        if (std::ranges::any_of(patch.removed, [&](std::size_t index) { return isRenamed[index]; })) {
            std::erase_if(m_slots, [&](const Slot& slot) { return slot.row != 0 && isRenamed[slot.row - 1]; });
            rebuildIndex();
        }
        return undo;
    }

    const std::size_t grown = size() + patch.inserted.size();
    if (patch.removed.empty() && patch.inserted.front().index == size() && grown * 3 <= m_slots.size() * 2) {
        for (const auto& [index, entry] : patch.inserted) {
            m_entries.push_back(entry);
            addToIndex(index, identityHash(entry->row.key, entry->row.device));
        }
        return undo;
    }

    // The index can be mended in place where no row hides another, which a removal would uncover.
    bool keepsIndex = grown * 3 <= m_slots.size() * 2 &&
                      std::cmp_equal(std::ranges::count(m_slots, 0U, &Slot::row), m_slots.size() - size());
    if (keepsIndex) {
        for (const std::size_t index : patch.removed) {
            const Row& removed = row(index);
            freeSlot(m_slots, slotFor(removed.key, removed.device, identityHash(removed.key, removed.device)));
        }
    }

    Entries entries;
    entries.reserve(grown - patch.removed.size());
    std::vector<std::uint32_t> newRows(size() + 1); // counted as a slot counts them
    auto removal = patch.removed.begin();
    auto insertion = patch.inserted.begin();
    for (std::size_t index = 0; index <= size(); ++index) {
        for (; insertion != patch.inserted.end() && insertion->index == entries.size(); ++insertion)
            entries.push_back(insertion->entry);
        if (removal != patch.removed.end() && *removal == index) {
            ++removal;
        } else if (index < size()) {
            entries.push_back(std::move(m_entries[index]));
            newRows[index + 1] = static_cast<std::uint32_t>(entries.size());
        }
    }
    for (Slot& slot : m_slots)
        slot.row = newRows[slot.row];
    m_entries = std::move(entries);
    for (const auto& [index, entry] : patch.inserted) {
        keepsIndex = keepsIndex && !indexOf(entry->row.key, entry->row.device);
        if (keepsIndex)
            addToIndex(index, identityHash(entry->row.key, entry->row.device));
    }
    if (!keepsIndex)
        rebuildIndex();
    return undo;
}

std::size_t Table::slotFor(std::string_view key, std::string_view device, std::uint32_t hash) const
{
    const std::size_t mask = m_slots.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
        const Slot slot = m_slots[at];
        if (slot.row == 0 || (slot.hash == hash && row(slot.row - 1).key == key && row(slot.row - 1).device == device))
            return at;
    }
}

void Table::addToIndex(std::size_t index, std::uint32_t hash)
{
    const Row& added = row(index);
    Slot& slot = m_slots[slotFor(added.key, added.device, hash)];
    if (slot.row == 0)
        slot = {hash, static_cast<std::uint32_t>(index + 1)};
}

/// The rows that the old slots name keep their hashes. A visit to every key of a large table would take most of an
/// edit's time.
void Table::rebuildIndex()
{
    std::vector<Slot> byRow(size() + 1);
    for (const Slot& slot : m_slots)
        byRow[slot.row] = slot;
    for (std::size_t index = 0; index < size(); ++index) {
        if (byRow[index + 1].row == 0)
            byRow[index + 1] = {identityHash(row(index).key, row(index).device), static_cast<std::uint32_t>(index + 1)};
    }
    m_slots.assign(std::bit_ceil(size() * 2 + 8), {});
    const std::size_t mask = m_slots.size() - 1;
    // A large index is not in the cache, so its slots are fetched some rows ahead.
    constexpr std::size_t ahead = 16;
    for (std::size_t number = 1; number <= size(); ++number) {
        if (number + ahead <= size())
            __builtin_prefetch(&m_slots[byRow[number + ahead].hash & mask]);
        const Slot added = byRow[number];
        std::size_t at = added.hash & mask;
        while (m_slots[at].row != 0 && m_slots[at].hash != added.hash)
            at = (at + 1) & mask;
        if (m_slots[at].row == 0)
            m_slots[at] = added;
        else
            addToIndex(number - 1, added.hash);
    }
}

} // namespace ndtune
