#pragma once

#include "engine/table/check.h"
#include "gui/model/devices.h"
#include "gui/model/tabledocument.h"

#include <QObject>
#include <QString>
#include <QStringList>

#include <algorithm>
#include <memory>
#include <vector>

namespace ndtune {

/// The open tuning tables. One is always current, at first an empty one: searches take their baselines from it.
class Tables : public QObject {
    Q_OBJECT

public:
    /// Unsaved edits are kept in `recoveryFolder` against a crash; empty stands for the user's data folder.
    Tables(Jobs& jobs, Messages& messages, QString recoveryFolder = {});
    ~Tables() override;

    static QString shippedFolder();
    /// Whether the file is there and is not to be changed. It asks the disk, so call it on a worker.
    static bool isReadOnly(const QString& path);

    Jobs& jobs() const { return m_jobs; }
    const std::vector<TableDocument*>& documents() const { return m_documents; }
    TableDocument& current() const { return *m_current; }
    /// The current table as it is now. Later edits do not change it.
    const std::shared_ptr<const Table>& table() const { return m_current->table(); }
    /// The files of the open tables, the current one last.
    QStringList files() const;
    bool isModified() const { return std::ranges::any_of(m_documents, &TableDocument::isModified); }
    /// What rows are checked against.
    const std::shared_ptr<const CheckContext>& context() const { return m_context; }

    /// With the document's links and its other release.
    std::shared_ptr<const CheckContext> contextOf(const TableDocument& document) const;

    void setCurrent(TableDocument& document);
    void setContext(CheckContext context);
    /// Returns at once. `opened` follows, or an error. A file that is open already becomes current.
    void open(const QString& path);
    /// For the last session's tables: one that is gone is left out in silence, and `opened` does not follow.
    void reopen(const QString& path);
    TableDocument& addNew(const TableFormat& format);
    TableDocument& addCopy(const TableDocument& document);
    /// Brings back the unsaved tables of a run that crashed, and says so.
    void recover();
    /// Whatever is unsaved is lost.
    void close(TableDocument& document);

signals:
    void added(ndtune::TableDocument* document);
    /// It is deleted when control returns to the event loop.
    void removed(ndtune::TableDocument* document);
    void opened(const QString& path);
    /// Another table is current, or any document's name or state has changed.
    void changed();
    /// table() gives another value.
    void tableChanged();
    void contextChanged();

private:
    TableDocument& add(Table table, TableDocument::Origin origin, std::shared_ptr<TableRecovery> recovery = {});
    void read(const QString& path, bool quietly);
    void closeIfBlank(TableDocument* document);
    void announce();

    Jobs& m_jobs;
    Messages& m_messages;
    QString m_recoveryFolder;
    std::vector<TableDocument*> m_documents; ///< children of this object
    TableDocument* m_current = nullptr;
    std::weak_ptr<const Table> m_announced;
    std::shared_ptr<const CheckContext> m_context = std::make_shared<const CheckContext>();
    int m_untitled = 0;
};

} // namespace ndtune
