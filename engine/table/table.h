#pragma once

#include "engine/table/row.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

class TableFormat;
struct TableEntry;
struct TableLayout;
struct TablePatch;

/// A tuning table. A plain value: copies are independent, and const use is safe across threads. Copies share the rows
/// that neither has changed, so one costs about 24 bytes a row.
class Table {
public:
    using Entries = std::vector<std::shared_ptr<const TableEntry>>;

    /// An empty JSON table.
    Table();
    explicit Table(const TableFormat& format);
    Table(std::shared_ptr<const TableLayout> layout, Entries entries);

    const TableFormat& format() const;

    /// The row in effect for a key on the device of that name, or null. The device's own row comes before one that
    /// names no device.
    const Row* find(std::string_view key, std::string_view deviceName) const;

    /// Without the duplicates that an earlier row hides.
    std::vector<Row> rowsInEffect() const;

    /// Replaces the row in effect for the row's key and device, or adds the row. What the format has no place for is
    /// left out. Throws InputError where it cannot hold the key or the size.
    void put(const Row& row);

    // Every row, duplicates too, in the file's order.
    std::size_t size() const { return m_entries.size(); }
    const Row& row(std::size_t index) const;
    /// Where the row was read, or 0 for one that was added.
    std::size_t line(std::size_t index) const;
    bool isInEffect(std::size_t index) const;
    /// The first row with exactly this key and device.
    std::optional<std::size_t> indexOf(std::string_view key, std::string_view device) const;

    /// Returns the patch that undoes it.
    TablePatch apply(const TablePatch& patch);

    const Entries& entries() const { return m_entries; }
    const std::shared_ptr<const TableLayout>& layout() const { return m_layout; }

private:
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t row = 0; ///< counted from 1; 0 is a free slot
    };

    std::size_t slotFor(std::string_view key, std::string_view device, std::uint32_t hash) const;
    void addToIndex(std::size_t index, std::uint32_t hash);
    void rebuildIndex();

    std::shared_ptr<const TableLayout> m_layout;
    Entries m_entries;
    std::vector<Slot> m_slots; ///< open addressing, so that it is copied in one piece
};

} // namespace ndtune
