#pragma once

#include "engine/qt/jobs.h"
#include "engine/table/contents.h"
#include "engine/table/history.h"

#include <QFileSystemWatcher>
#include <QObject>
#include <QString>
#include <QTimer>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

class TableRecovery;
struct OpenedTable;
struct TableLinks;

/// One open table: its undo history, its file, and its copy against a crash.
class TableDocument : public QObject {
    Q_OBJECT

public:
    struct Origin {
        QString path;      ///< empty for a new table
        QString name;      ///< what a new table is called
        std::string stamp; ///< of the file that the table came from
        bool readOnly = false;
        bool unsaved = false;              ///< the table is not what the file holds
        std::vector<std::string> warnings; ///< what was doubtful in the file
        std::shared_ptr<const TableLinks> links;
    };
    /// What to do when another program has changed the file.
    enum class Resolution { TakeTheirs, Combine, KeepMine };

    /// The jobs must outlive the document.
    TableDocument(Jobs& jobs, Table table, Origin origin, std::shared_ptr<TableRecovery> recovery);
    /// Unsaved edits stay recoverable unless they were discarded.
    ~TableDocument() override;

    const std::shared_ptr<const Table>& table() const { return m_history.table(); }
    const TableHistory& history() const { return m_history; }
    Jobs& jobs() const { return m_jobs; }
    QString path() const { return m_origin.path; }
    QString name() const;
    const std::vector<std::string>& warnings() const { return m_origin.warnings; }

    /// What the file held when it was last read or written; null for a table that was never saved.
    const std::shared_ptr<const Table>& savedTable() const { return m_savedTable; }
    /// What the rows are shown against: the table that the user chose, or else the saved one. It may be null.
    const std::shared_ptr<const Table>& reference() const { return m_reference ? m_reference : m_savedTable; }
    QString referenceName() const { return m_reference ? m_referenceName : "Saved"; }
    /// Which launches of a program the rows serve; null until it is linked.
    const std::shared_ptr<const TableLinks>& links() const { return m_origin.links; }
    /// The programs of another release of the application, whose rows alone it would keep. Mostly empty.
    const ProgramHashes& otherRelease() const { return m_otherRelease; }
    bool isReadOnly() const { return m_origin.readOnly; }
    bool isModified() const { return m_savedState != m_history.state(); }
    bool isSaving() const { return m_saving; }
    bool isChangedOnDisk() const { return m_changedOnDisk; }
    /// It has no file, or has been converted to a format that the file's readers do not know.
    bool needsPath() const;

    /// Null goes back to the saved table.
    void setReference(std::shared_ptr<const Table> table, const QString& name);
    void setLinks(std::shared_ptr<const TableLinks> links);
    void setOtherRelease(ProgramHashes hashes);

    /// Throws Error for a read-only table.
    void apply(const TablePatch& patch, const QString& name);
    /// Throws Error where the table cannot hold them.
    void putRows(const std::vector<Row>& rows, const QString& name);
    /// Takes in what NDTune itself has saved to the file, as one step of undo. Edits made in the meantime stay.
    void takeSaved(OpenedTable file, const QString& name);
    void undo();
    void redo();

    /// These return at once. Edits made during a save stay unsaved.
    void save(const QString& path);
    void resolve(Resolution resolution);
    void discardRecovery();

    /// Runs work on the table in order with its saves. It completes even if `receiver` goes, and then calls nothing.
    template <typename Work, typename Done>
    void runJob(QObject* receiver, Work work, Done done, const std::function<void(const QString& cause)>& failed) const
    {
        m_jobs
            .run(Worker::Files, std::move(work), std::move(done),
                 [failed](const Failure& failure) { failed(failure.message); })
            .detach(receiver);
    }

signals:
    void changed(const ndtune::TablePatch& patch);
    /// Follows `changed`, with the places of the rows.
    void rowsPut(const std::vector<std::size_t>& places);
    /// One of the other getters gives another value.
    void stateChanged();
    /// The links or the other release, which the rows are checked against.
    void contextChanged();
    void noted(const QString& text);
    void failed(const QString& cause);

private:
    void afterChange(const TablePatch& patch);
    void finishSave();
    void watchFile();
    void checkDisk();
    /// Returns in how many rows the user's edits hid a change of the file.
    std::size_t takeFile(OpenedTable file, bool dropsEdits, const QString& name);
    void updateRecovery();

    Jobs& m_jobs;
    TableHistory m_history;
    std::shared_ptr<const Table> m_announced; ///< the table at the last `changed`
    Origin m_origin;
    std::shared_ptr<TableRecovery> m_recovery;
    std::optional<std::uint64_t> m_savedState;
    std::shared_ptr<const Table> m_savedTable; ///< what the file held; null for a recovered table
    std::shared_ptr<const Table> m_reference;
    QString m_referenceName;
    ProgramHashes m_otherRelease;
    bool m_saving = false;
    QString m_nextSave;
    bool m_changedOnDisk = false;
    QFileSystemWatcher m_watcher;
    QTimer m_diskTimer;
    QTimer m_recoveryTimer;
};

} // namespace ndtune
