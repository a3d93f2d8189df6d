#pragma once

#include "engine/qt/tableworker.h"
#include "engine/table/history.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace ndtune {

class TableRecovery;

/// One open table: its undo history, its file, and its copy against a crash.
class TableDocument : public QObject {
    Q_OBJECT

public:
    struct Origin {
        QString path;      ///< empty for a new table
        QString name;      ///< what a new table is called
        std::string stamp; ///< of the file that the table came from
        bool readOnly = false;
        bool unsaved = false; ///< the table is not what the file holds
    };
    /// What to do when another program has changed the file.
    enum class Resolution { TakeTheirs, Combine, KeepMine };

    /// The worker must outlive the document.
    TableDocument(TableWorker& worker, Table table, Origin origin, std::shared_ptr<TableRecovery> recovery);
    /// Unsaved edits stay recoverable unless they were discarded.
    ~TableDocument() override;

    const std::shared_ptr<const Table>& table() const { return m_history.table(); }
    const TableHistory& history() const { return m_history; }
    TableWorker& worker() const { return m_worker; }
    QString path() const { return m_origin.path; }
    QString name() const;
    bool isReadOnly() const { return m_origin.readOnly; }
    bool isModified() const { return m_savedState != m_history.state(); }
    bool isSaving() const { return m_saving; }
    bool isChangedOnDisk() const { return m_changedOnDisk; }
    /// It has no file, or has become JSON where the file's readers expect ACL's rows, or the reverse.
    bool needsPath() const;

    /// Throws Error for a read-only table.
    void apply(const TablePatch& patch, const QString& name);
    void undo();
    void redo();

    /// These return at once. Edits made during a save stay unsaved.
    void save(const QString& path);
    void resolve(Resolution resolution);
    void discardRecovery();

signals:
    void changed(const ndtune::TablePatch& patch);
    /// One of the other getters gives another value.
    void stateChanged();
    void noted(const QString& text);
    void failed(const QString& cause);

private:
    void afterChange(const TablePatch& patch);
    void finishSave();
    void watchFile();
    void checkDisk();
    void takeFile(Resolution resolution, Table theirs, const std::string& stamp);
    void updateRecovery();

    TableWorker& m_worker;
    TableHistory m_history;
    Origin m_origin;
    std::shared_ptr<TableRecovery> m_recovery;
    std::optional<std::uint64_t> m_savedState;
    std::shared_ptr<const Table> m_savedTable; ///< what the file held; null for a recovered table
    bool m_saving = false;
    QString m_nextSave;
    bool m_changedOnDisk = false;
    QFileSystemWatcher m_watcher;
    QTimer m_diskTimer;
    QTimer m_recoveryTimer;
};

} // namespace ndtune
