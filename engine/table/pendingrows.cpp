#include "engine/table/pendingrows.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/limits.h"

#include <cerrno>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace ndtune {

std::string pendingPathOf(const std::string& tablePath)
{
    // Every link to the table must lead to the same file.
    std::error_code error;
    const auto real = std::filesystem::canonical(tablePath, error);
    return (error ? tablePath : real.string()) + ".ndtune-pending";
}

std::string readPendingText(const std::string& tablePath)
{
    try {
        return readFile(pendingPathOf(tablePath), maxTableBytes);
    } catch (const InputError&) {
        // A save may remove it at any moment, so it is looked for only afterwards.
        if (::access(pendingPathOf(tablePath).c_str(), F_OK) == 0 &&
            ::access(pendingPathOf(tablePath).c_str(), R_OK) != 0)
            throw;
        return {};
    }
}

void putPendingRows(Table& table, std::string_view text)
{
    for (const std::string_view line : splitLines(text)) {
        try {
            const auto json = formatText(R"({{"format": "ndtune-table", "version": 1, "rows": [{}]}})", line);
            for (const Row& row : parseJsonTable(json, "").table.rowsInEffect())
                table.put(row);
        } catch (const InputError&) {
            continue;
        }
    }
}

void appendPendingRows(const std::string& tablePath, const std::vector<Row>& rows)
{
    // Each starts a new line, in case the one before is cut short.
    std::string text;
    for (const Row& row : rows)
        appendJsonRow(text.append("\n"), row);
    const std::string path = pendingPathOf(tablePath);
    std::error_code error;
    const auto mode = static_cast<mode_t>(std::filesystem::status(tablePath, error).permissions()) & 0666;
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, mode));
    if (!file || !writeAll(file.get(), text) || ::fsync(file.get()) != 0)
        throw Error(formatText("cannot save {}: {}", path, systemMessage(errno)));
}

void removePendingRows(const std::string& tablePath)
{
    ::unlink(pendingPathOf(tablePath).c_str());
}

} // namespace ndtune
