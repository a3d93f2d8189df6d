#include "gui/model/tables.h"

#include "engine/base/error.h"
#include "engine/base/installation.h"
#include "engine/qt/qtext.h"
#include "engine/table/formats.h"
#include "engine/table/links.h"
#include "engine/table/tablefile.h"
#include "gui/model/tablerecovery.h"

#include <QFileInfo>
#include <QStandardPaths>

#include <optional>
#include <utility>

namespace ndtune {

Tables::Tables(Jobs& jobs, Messages& messages, QString recoveryFolder)
    : m_jobs(jobs), m_messages(messages), m_recoveryFolder(std::move(recoveryFolder))
{
    if (m_recoveryFolder.isEmpty())
        m_recoveryFolder =
            QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ndtune/unsaved-tables";
    addNew(jsonFormat());
}

Tables::~Tables() = default;

QString Tables::shippedFolder()
{
    return toQt(installedPath("share/ndtune/resources/tables"));
}

bool Tables::isReadOnly(const QString& path)
{
    const QFileInfo file(path);
    return file.exists() &&
           (!file.isWritable() || file.canonicalPath() == QFileInfo(shippedFolder()).canonicalFilePath());
}

QStringList Tables::files() const
{
    QStringList paths;
    for (const TableDocument* document : m_documents) {
        if (document != m_current)
            paths << document->path();
    }
    paths << m_current->path();
    paths.removeAll(QString());
    return paths;
}

std::shared_ptr<const CheckContext> Tables::contextOf(const TableDocument& document) const
{
    if (!document.links() && document.otherRelease().ofProgram.empty())
        return m_context;
    auto linked = std::make_shared<CheckContext>(*m_context);
    linked->links = document.links();
    linked->programHashes = document.otherRelease();
    return linked;
}

void Tables::setCurrent(TableDocument& document)
{
    m_current = &document;
    announce();
}

void Tables::announce()
{
    emit changed();
    if (std::exchange(m_announced, table()).lock() != table())
        emit tableChanged();
}

void Tables::setContext(CheckContext context)
{
    m_context = std::make_shared<const CheckContext>(std::move(context));
    emit contextChanged();
}

TableDocument& Tables::add(Table table, TableDocument::Origin origin, std::shared_ptr<TableRecovery> recovery)
{
    auto* document = new TableDocument(m_jobs, std::move(table), std::move(origin),
                                       recovery ? std::move(recovery) : TableRecovery::create(m_recoveryFolder));
    document->setParent(this);
    connect(document, &TableDocument::stateChanged, this, &Tables::announce);
    connect(document, &TableDocument::contextChanged, this, &Tables::contextChanged);
    connect(document, &TableDocument::noted, &m_messages, &Messages::note);
    connect(document, &TableDocument::failed, &m_messages, &Messages::error);
    m_documents.push_back(m_current = document);
    emit added(document);
    announce();
    return *document;
}

TableDocument& Tables::addNew(const TableFormat& format)
{
    return add(Table(format), {.name = ++m_untitled == 1 ? "untitled" : QString("untitled %1").arg(m_untitled)});
}

TableDocument& Tables::addCopy(const TableDocument& document)
{
    return add(*document.table(), {.name = QFileInfo(document.name()).completeBaseName() + " copy", .unsaved = true});
}

void Tables::closeIfBlank(TableDocument* document)
{
    if (m_documents.size() == 2 && document->path().isEmpty() && document->table()->size() == 0 &&
        document->history().redoName().empty() && !document->isModified())
        close(*document);
}

void Tables::open(const QString& path)
{
    read(path, false);
}

void Tables::reopen(const QString& path)
{
    read(path, true);
}

void Tables::read(const QString& path, bool quietly)
{
    struct Read {
        std::optional<OpenedTable> table; ///< absent where it is open already
        TableDocument::Origin origin;
    };
    const auto work = [path, quietly, known = files()] {
        const QFileInfo file(path);
        if (quietly && !file.exists())
            throw Stopped();
        for (const QString& open : known) {
            if (file.exists() && QFileInfo(open) == file)
                return Read{.origin = {.path = open}};
        }
        Read read{openTable(file.absoluteFilePath().toStdString()), {.path = file.absoluteFilePath()}};
        read.origin.stamp = read.table->stamp;
        read.origin.readOnly = isReadOnly(path);
        read.origin.warnings = read.table->warnings;
        try {
            read.origin.links = readLinks(read.origin.path.toStdString());
        } catch (const InputError& error) {
            read.origin.warnings.emplace_back(error.what());
        }
        return read;
    };
    const auto take = [this, quietly](Read read) {
        const QString file = read.origin.path;
        if (const auto known = std::ranges::find(m_documents, file, &TableDocument::path); known != m_documents.end()) {
            setCurrent(**known);
        } else if (read.table) {
            add(std::move(read.table->table), read.origin);
            closeIfBlank(m_documents.front());
        }
        if (!quietly)
            emit opened(file);
    };
    m_jobs.run(Worker::Files, work, take, m_messages.reporter("Cannot open the table")).detach(this);
}

void Tables::recover()
{
    struct Recovered {
        std::shared_ptr<TableRecovery> recovery;
        std::optional<TableRecovery::Content> content;
        QString failure;
    };
    const auto work = [folder = m_recoveryFolder] {
        std::vector<Recovered> found;
        for (const auto& recovery : TableRecovery::claimOrphans(folder)) {
            try {
                found.push_back({recovery, recovery->read(), {}});
            } catch (const Error& error) {
                found.push_back({.failure = toQt(error.what()) + ". They are kept in " + recovery->setAside()});
            }
        }
        return found;
    };
    const auto take = [this](std::vector<Recovered> found) {
        for (auto& [recovery, content, failure] : found) {
            if (!content) {
                m_messages.error("Unsaved edits could not be recovered: " + failure + ".");
                continue;
            }
            const QString path = toQt(content->path);
            const auto saved = std::ranges::find(m_documents, path, &TableDocument::path);
            if (!path.isEmpty() && saved != m_documents.end() && !(*saved)->isModified())
                close(**saved);
            const TableDocument& document =
                add(std::move(content->table), {path, "recovered", content->stamp, false, true}, recovery);
            closeIfBlank(m_documents.front());
            m_messages.warn("Recovered unsaved edits in the table '" + document.name() +
                            "'. Save it to keep them, or close it.");
        }
    };
    m_jobs.run(Worker::Files, work, take, m_messages.reporter("Unsaved edits could not be recovered")).detach(this);
}

void Tables::close(TableDocument& document)
{
    if (m_documents.size() == 1)
        addNew(jsonFormat());
    document.discardRecovery();
    document.disconnect(this);
    std::erase(m_documents, &document);
    if (m_current == &document)
        m_current = m_documents.back();
    emit removed(&document);
    document.deleteLater();
    announce();
}

} // namespace ndtune
