#include "engine/table/growingtable.h"

#include "engine/base/format.h"
#include "engine/table/filelock.h"
#include "engine/table/limits.h"
#include "engine/table/pendingrows.h"
#include "engine/table/tablefile.h"

#include <sys/stat.h>

namespace ndtune {

GrowingTable::GrowingTable(std::string path, std::vector<std::string>* warnings) : m_path(std::move(path))
{
    const FileLock lock(m_path);
    refresh(warnings);
}

GrowingTable::FileState GrowingTable::stateOf(const std::string& path)
{
    struct stat status{};
    ::stat(path.c_str(), &status);
    return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void GrowingTable::refresh(std::vector<std::string>* warnings)
{
    // Taken before the reading, so that a change during it shows the next time.
    const FileState table = stateOf(m_path);
    const FileState pending = stateOf(pendingPathOf(m_path));
    // Two saves of a small table can fall into one tick of the file system's clock, and reading one costs little.
    if (!m_table || m_table->size() <= smallRows || table != m_tableState)
        m_table = std::make_shared<Table>(readTableOrNew(m_path, warnings));
    else if (pending != m_pendingState)
        putPendingRows(ownTable(), readPendingText(m_path));
    m_tableState = table;
    m_pendingState = pending;
}

Table& GrowingTable::ownTable()
{
    if (m_table.use_count() > 1)
        m_table = std::make_shared<Table>(*m_table);
    return *m_table;
}

std::shared_ptr<const Table> GrowingTable::current()
{
    const std::lock_guard guard(m_mutex);
    const FileLock lock(m_path);
    refresh();
    return m_table;
}

std::string GrowingTable::put(const std::vector<Row>& rows)
{
    const std::lock_guard guard(m_mutex);
    const FileLock lock(m_path);
    refresh();
    const std::string losses = putAndNameLosses(ownTable(), rows);
    // A save for each tenth of the table keeps the cost of a row the same at any size.
    m_pendingRows += rows.size();
    if (m_table->size() <= smallRows || m_pendingRows * 10 > m_table->size())
        return saveWhole() + losses;
    appendPendingRows(m_path, rows);
    m_pendingState = stateOf(pendingPathOf(m_path));
    return formatText("Kept {} for {}, which is saved at the end.{}", countOf(rows.size()), m_path, losses);
}

std::optional<std::string> GrowingTable::finish()
{
    const std::lock_guard guard(m_mutex);
    if (m_pendingRows == 0)
        return std::nullopt;
    const FileLock lock(m_path);
    refresh();
    return saveWhole();
}

std::string GrowingTable::saveWhole()
{
    // If the save fails, the file's state no longer matches and the rows that it lacks are forgotten.
    m_tableState = {};
    m_pendingRows = 0;
    SavedTable saved = writeLockedTable(m_path, *m_table);
    m_pendingState = {};
    return std::move(saved.summary);
}

} // namespace ndtune
