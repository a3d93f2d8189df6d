#include "engine/table/tablefile.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/table/filelock.h"
#include "engine/table/formats.h"
#include "engine/table/limits.h"
#include "engine/table/pendingrows.h"
#include "engine/table/stamp.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ndtune {

namespace {

bool isMissing(const std::string& path)
{
    struct stat status{};
    return ::stat(path.c_str(), &status) != 0 && errno == ENOENT;
}

Table tableOfBytes(std::string bytes, const std::string& path, std::vector<std::string>* warnings)
{
    ParsedTable parsed = parseTable(std::move(bytes), path);
    parsed.throwFirstError(path);
    if (!warnings)
        return std::move(parsed.table);
    for (const auto& finding : parsed.findings)
        warnings->push_back(located(finding, path));
    if (const auto why = parsed.findings.empty() ? parsed.table.format().whyUnreadable(parsed.table) : std::nullopt)
        warnings->push_back(path + ": " + *why);
    return std::move(parsed.table);
}

/// The rows that wait beside the file are read first: a save in between then has them, or newer ones.
OpenedTable readWithPending(const std::string& path, std::vector<std::string>* warnings, bool stamps)
{
    const std::string pending = readPendingText(path);
    std::string bytes = readFile(path, maxTableBytes);
    OpenedTable opened{Table(), stamps ? Stamper().add(bytes).add(pending).stamp() : ""};
    opened.table = tableOfBytes(std::move(bytes), path, warnings);
    putPendingRows(opened.table, pending);
    return opened;
}

} // namespace

SavedTable writeLockedTable(const std::string& path, const Table& table)
{
    std::string readers;
    Stamper stamper;
    std::uint64_t written = 0;
    const auto produce = [&](const PieceSink& toFile) {
        readers = table.format().write(table, [&](std::string_view piece) {
            if (table.size() > maxTableRows || (written += piece.size()) > maxTableBytes)
                throw Error(formatText("cannot save {}: a table holds at most {} rows and {}", path, maxTableRows,
                                       formatBytes(maxTableBytes)));
            stamper.add(piece);
            toFile(piece);
        });
    };
    replaceFileInPieces(path, produce, [&] { removePendingRows(path); });
    return {stamper.stamp(),
            formatText("Saved {} to {} ({}): {}.", countOf(table.size()), path, table.format().title, readers)};
}

Table readTable(const std::string& path, std::vector<std::string>* warnings)
{
    return readWithPending(path, warnings, false).table;
}

Table readTableOrNew(const std::string& path, std::vector<std::string>* warnings)
{
    std::error_code error;
    const bool isNew = isMissing(path) || std::filesystem::file_size(path, error) == 0;
    return isNew ? Table(formatForName(path)) : readTable(path, warnings);
}

std::string updateTable(const std::string& path, const std::function<void(Table&)>& change,
                        std::vector<std::string>* warnings)
{
    const FileLock lock(path);
    Table table = readTableOrNew(path, warnings);
    change(table);
    return writeLockedTable(path, table).summary;
}

std::string putAndNameLosses(Table& table, const std::vector<Row>& rows)
{
    bool lostModifier = false;
    for (const Row& row : rows) {
        table.put(row);
        lostModifier = lostModifier || table.find(row.key, row.device)->wbsm != row.wbsm;
    }
    return lostModifier ? " This format has no place for the batch size modifier; acl-wbsm has." : "";
}

std::string putRows(const std::string& path, const std::vector<Row>& rows)
{
    std::string losses;
    const std::string summary = updateTable(path, [&](Table& table) { losses = putAndNameLosses(table, rows); });
    return summary + losses;
}

std::optional<std::string> whyUnsavable(const std::string& path)
{
    std::error_code error;
    const std::string folder = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error).parent_path();
    if (isStream(path))
        return std::nullopt;
    if (!std::filesystem::is_directory(folder, error))
        return formatText("cannot save {}: there is no folder {}", path, folder);
    if (!isMissing(path) && ::access(path.c_str(), W_OK) != 0)
        return formatText("cannot save {}: it is read-only ({})", path, systemMessage(errno));
    if (::access(folder.c_str(), W_OK) != 0)
        return formatText("cannot save {}: the folder {} is read-only ({})", path, folder, systemMessage(errno));
    return std::nullopt;
}

std::string fileStamp(const std::string& path)
{
    if (isMissing(path))
        return {};
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    Stamper stamper;
    std::string block(1 << 16, '\0');
    for (std::uint64_t total = 0; total <= maxTableBytes;) {
        const auto count = file ? ::read(file.get(), block.data(), block.size()) : -1;
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            throw InputError(path, 0, "cannot be read: " + systemMessage(errno));
        const auto size = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        stamper.add({block.data(), size});
        total += size;
    }
    return stamper.add(readPendingText(path)).stamp();
}

OpenedTable openTable(const std::string& path)
{
    std::vector<std::string> warnings;
    OpenedTable opened = readWithPending(path, &warnings, true);
    opened.warnings = std::move(warnings);
    return opened;
}

SavedTable saveTable(const std::string& path, const Table& table, const std::optional<std::string>& expectedStamp)
{
    const FileLock lock(path);
    if (expectedStamp && !isMissing(path) && fileStamp(path) != *expectedStamp)
        throw ChangedOnDisk(path);
    return writeLockedTable(path, table);
}

} // namespace ndtune
