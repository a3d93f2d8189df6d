#pragma once

#include "engine/base/error.h"
#include "engine/table/table.h"

#include <functional>
#include <string>
#include <vector>

namespace ndtune {

/// Throws InputError, naming the line. What is doubtful but readable is added to `warnings`.
Table readTable(const std::string& path, std::vector<std::string>* warnings = nullptr);

/// As readTable, but a missing file is an empty table, in the format that its name suggests.
Table readTableOrNew(const std::string& path, std::vector<std::string>* warnings = nullptr);

/// Puts the rows into the file as it is now, atomically and under a lock, so that no other process's rows are lost.
/// Returns a sentence for the user: how many rows the file holds, and who can read it. Throws Error.
std::string putRows(const std::string& path, const std::vector<Row>& rows);

/// As putRows, for any change. Nothing is written where `change` throws.
std::string updateTable(const std::string& path, const std::function<void(Table&)>& change,
                        std::vector<std::string>* warnings = nullptr);

/// Tells one content of a file from another. A missing file's is empty.
std::string fileStamp(const std::string& path);

struct OpenedTable {
    Table table;
    std::string stamp;
    std::vector<std::string> warnings;
};

/// readTable, for one who will save the table later.
OpenedTable openTable(const std::string& path);

class ChangedOnDisk : public Error {
public:
    explicit ChangedOnDisk(const std::string& path) : Error(path + " was changed by another program") {}
};

struct SavedTable {
    std::string stamp;
    std::string summary; ///< as putRows gives
};

/// Replaces the file atomically. Throws ChangedOnDisk where it exists without the expected stamp, or Error.
SavedTable saveTable(const std::string& path, const Table& table,
                     const std::optional<std::string>& expectedStamp = std::nullopt);

/// As saveTable, for one who holds the file's lock and has read the table under it.
SavedTable writeLockedTable(const std::string& path, const Table& table);

/// Returns a sentence, with a leading blank, where the format has no place for a row's settings.
std::string putAndNameLosses(Table& table, const std::vector<Row>& rows);

/// Why a save would fail: the folder is missing, or it or the file is read-only.
std::optional<std::string> whyUnsavable(const std::string& path);

} // namespace ndtune
