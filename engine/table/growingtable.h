#pragma once

#include "engine/table/table.h"

#include <array>
#include <cstdint>
#include <mutex>

namespace ndtune {

/// A table file that many searches read and add rows to. It is read again only where another process has changed it,
/// and a large one is not saved whole for each row (pendingrows.h). Safe across threads.
class GrowingTable {
public:
    /// A table with more rows than this is large.
    static constexpr std::size_t smallRows = 1000;

    /// The file need not exist. Throws InputError.
    explicit GrowingTable(std::string path, std::vector<std::string>* warnings = nullptr);

    /// With every row that any process has added so far. Later rows do not change it.
    std::shared_ptr<const Table> current();

    /// No kill loses the rows once it returns. Returns a sentence for the user. Throws Error.
    std::string put(const std::vector<Row>& rows);

    /// Saves the table whole, if some of our rows are not in its own file yet, and then returns a sentence.
    std::optional<std::string> finish();

private:
    /// The inode, size and time of change of a file.
    using FileState = std::array<std::int64_t, 4>;
    static FileState stateOf(const std::string& path);

    /// Needs the FileLock: in the middle of a save, the new table stands beside rows that it has already taken in.
    void refresh(std::vector<std::string>* warnings = nullptr);
    Table& ownTable();
    std::string saveWhole();

    std::mutex m_mutex;
    std::string m_path;
    std::shared_ptr<Table> m_table;
    FileState m_tableState{};
    FileState m_pendingState{};
    std::size_t m_pendingRows = 0;
};

} // namespace ndtune
