#include "gui/model/tabledocument.h"

#include "engine/qt/qtext.h"
#include "engine/table/compare.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"
#include "engine/table/limits.h"
#include "engine/table/tablefile.h"
#include "gui/model/tablerecovery.h"

#include <QFileInfo>

#include <utility>

namespace ndtune {

TableDocument::TableDocument(Jobs& jobs, Table table, Origin origin, std::shared_ptr<TableRecovery> recovery)
    : m_jobs(jobs), m_history(std::move(table)), m_origin(std::move(origin)), m_recovery(std::move(recovery))
{
    m_diskTimer.setSingleShot(true);
    m_diskTimer.setInterval(200);
    m_recoveryTimer.setSingleShot(true);
    m_recoveryTimer.setInterval(500);
    const auto checkSoon = [this] {
        if (!m_diskTimer.isActive())
            m_diskTimer.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, checkSoon);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this, checkSoon] {
        if (m_watcher.files().isEmpty())
            checkSoon();
    });
    connect(&m_diskTimer, &QTimer::timeout, this, &TableDocument::checkDisk);
    connect(&m_recoveryTimer, &QTimer::timeout, this, &TableDocument::updateRecovery);
    watchFile();
    // The file may have changed between its reading and the start of the watch.
    m_diskTimer.start();
    if (m_origin.unsaved) {
        m_recoveryTimer.start();
    } else {
        m_savedState = m_history.state();
        m_savedTable = m_history.table();
    }
}

TableDocument::~TableDocument()
{
    if (m_recoveryTimer.isActive())
        updateRecovery();
}

QString TableDocument::name() const
{
    return path().isEmpty() ? m_origin.name : QFileInfo(path()).fileName();
}

bool TableDocument::needsPath() const
{
    const auto application = table()->format().application;
    if (!m_savedTable)
        return path().isEmpty() || application != formatToSave(*table(), path().toStdString()).application;
    return path().isEmpty() || isReadOnly() || application != m_savedTable->format().application;
}

void TableDocument::apply(const TablePatch& patch, const QString& name)
{
    if (isReadOnly())
        throw Error(tr("%1 is read-only; edit a copy").arg(this->name()).toStdString());
    m_history.apply(patch, name.toStdString());
    afterChange(patch);
}

void TableDocument::putRows(const std::vector<Row>& rows, const QString& name)
{
    apply(patchToPut(*table(), rows), name);
    std::vector<std::size_t> places;
    for (const Row& row : rows)
        places.push_back(*table()->indexOf(row.key, table()->format().holds(Field::Device) ? row.device : ""));
    emit rowsPut(places);
}

void TableDocument::setReference(std::shared_ptr<const Table> table, const QString& name)
{
    m_reference = std::move(table);
    m_referenceName = name;
    emit stateChanged();
}

void TableDocument::setLinks(std::shared_ptr<const TableLinks> links)
{
    m_origin.links = std::move(links);
    emit contextChanged();
    emit stateChanged();
}

void TableDocument::setOtherRelease(ProgramHashes hashes)
{
    m_otherRelease = std::move(hashes);
    emit contextChanged();
}

void TableDocument::takeSaved(OpenedTable file, const QString& name)
{
    if (file.stamp != m_origin.stamp)
        takeFile(std::move(file), !isModified(), name);
}

void TableDocument::undo()
{
    afterChange(m_history.undo());
}

void TableDocument::redo()
{
    afterChange(m_history.redo());
}

void TableDocument::afterChange(const TablePatch& patch)
{
    if (patch.empty())
        return;
    if (!m_recoveryTimer.isActive())
        m_recoveryTimer.start();
    emit changed(patch);
    emit stateChanged();
    // To free a table of a million rows takes a visit to each, which a worker can make.
    const auto earlier = std::make_shared<std::shared_ptr<const Table>>(std::exchange(m_announced, table()));
    m_jobs.run(Worker::Views, [earlier] { earlier->reset(); }, [] {}, {}).detach(this);
}

void TableDocument::save(const QString& path)
{
    if (m_saving) {
        m_nextSave = path;
        return;
    }
    m_saving = true;
    emit stateChanged();
    const auto expected = path == this->path() ? std::optional(m_origin.stamp) : std::nullopt;
    const auto write = [table = table(), file = path.toStdString(), expected]() -> std::optional<SavedTable> {
        try {
            return saveTable(file, *table, expected);
        } catch (const ChangedOnDisk&) {
            return std::nullopt;
        }
    };
    const auto done = [this, path, table = table(), state = m_history.state()](const std::optional<SavedTable>& saved) {
        m_changedOnDisk = !saved;
        if (saved) {
            m_origin = {.path = path, .stamp = saved->stamp, .links = links()};
            m_savedState = state;
            m_savedTable = table;
            watchFile();
            m_diskTimer.start();
            updateRecovery();
            emit noted(toQt(saved->summary));
        } else {
            emit failed(tr("%1 was not saved, because another program has changed it.").arg(name()));
        }
        finishSave();
    };
    runJob(this, write, done, [this](const QString& cause) {
        emit failed(cause);
        finishSave();
    });
}

void TableDocument::finishSave()
{
    m_saving = false;
    if (const QString next = std::exchange(m_nextSave, {}); !next.isEmpty())
        save(next);
    else
        emit stateChanged();
}

void TableDocument::watchFile()
{
    if (const auto watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    // An atomic save ends the watch on the file, and the folder tells when a removed file is back.
    for (const QString& watched : {path(), QFileInfo(path()).path()}) {
        if (!path().isEmpty() && QFileInfo::exists(watched))
            m_watcher.addPath(watched);
    }
}

void TableDocument::checkDisk()
{
    if (path().isEmpty())
        return;
    watchFile();
    const auto done = [this, checked = path()](const std::string& stamp) {
        if (checked != path())
            return;
        m_changedOnDisk = !stamp.empty() && stamp != m_origin.stamp;
        if (stamp.empty() && m_savedState) {
            // The rows now exist only here.
            m_savedState.reset();
            m_recoveryTimer.start();
        }
        if (m_changedOnDisk && !isModified())
            resolve(Resolution::Combine);
        else
            emit stateChanged();
    };
    runJob(this, [file = path().toStdString()] { return fileStamp(file); }, done, [](const QString&) {});
}

void TableDocument::resolve(Resolution resolution)
{
    const auto fail = [this](const QString& cause) {
        emit failed(cause);
        emit stateChanged();
    };
    const std::string file = path().toStdString();
    if (resolution == Resolution::KeepMine) {
        const auto overwrite = [this](const std::string& stamp) {
            m_origin.stamp = stamp;
            save(path());
        };
        runJob(this, [file] { return fileStamp(file); }, overwrite, fail);
        return;
    }
    const auto take = [this, resolution, fail](OpenedTable opened) {
        try {
            const bool reload = resolution == Resolution::TakeTheirs || !isModified();
            // This window may have taken the change in since the file was read.
            if (!isModified() && opened.stamp == m_origin.stamp)
                return;
            const std::size_t conflicts =
                takeFile(std::move(opened), reload, reload ? tr("Reload") : tr("Combine with File"));
            emit noted(reload ? tr("Reloaded %1, which another program changed.").arg(name())
                       : conflicts == 0
                           ? tr("Combined your edits with the changes to %1.").arg(name())
                           : tr("Combined your edits with the changes to %1; yours stay in %2 that both changed.")
                                 .arg(name(), toQt(countOf(conflicts))));
        } catch (const Error& error) {
            fail(toQt(error.what()));
        }
    };
    runJob(this, [file] { return openTable(file); }, take, fail);
}

std::size_t TableDocument::takeFile(OpenedTable file, bool dropsEdits, const QString& name)
{
    const CatchUp change = dropsEdits ? CatchUp{patchToBecome(*table(), file.table)}
                                      : catchUp(m_savedTable ? *m_savedTable : Table(), *table(), file.table);
    m_history.apply(change.patch, name.toStdString());
    m_savedState = dropsEdits ? std::optional(m_history.state()) : std::nullopt;
    m_savedTable = dropsEdits ? table() : std::make_shared<const Table>(std::move(file.table));
    m_origin.stamp = file.stamp;
    m_changedOnDisk = false;
    m_recoveryTimer.start();
    afterChange(change.patch);
    emit stateChanged();
    return change.conflicts;
}

void TableDocument::updateRecovery()
{
    if (!isModified())
        return discardRecovery();
    m_recoveryTimer.stop();
    const auto write = [recovery = m_recovery, table = table(), file = path().toStdString(), stamp = m_origin.stamp] {
        recovery->write(*table, file, stamp);
    };
    runJob(
        this, write, [] {},
        [this](const QString& cause) { emit failed(tr("Unsaved edits would not survive a crash: %1").arg(cause)); });
}

void TableDocument::discardRecovery()
{
    m_recoveryTimer.stop();
    runJob(this, [recovery = m_recovery] { recovery->remove(); }, [] {}, [](const QString&) {});
}

} // namespace ndtune
