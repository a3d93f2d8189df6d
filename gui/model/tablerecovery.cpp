#include "gui/model/tablerecovery.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/table/formats.h"
#include "engine/table/limits.h"

#include <QByteArray>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace ndtune {

// The file is one line of JSON about the table, and then the table's own bytes.

std::shared_ptr<TableRecovery> TableRecovery::create(const QString& folder)
{
    return std::make_shared<TableRecovery>(
        QDir(folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + ".unsaved"));
}

std::vector<std::shared_ptr<TableRecovery>> TableRecovery::claimOrphans(const QString& folder)
{
    std::vector<std::shared_ptr<TableRecovery>> orphans;
    for (const auto& file : QDir(folder).entryInfoList({"*.unsaved"}, QDir::Files, QDir::Time | QDir::Reversed)) {
        auto recovery = std::make_shared<TableRecovery>(file.filePath());
        if (recovery->m_lock.tryLock(0))
            orphans.push_back(std::move(recovery));
    }
    return orphans;
}

TableRecovery::TableRecovery(const QString& file) : m_file(file), m_lock(file + ".lock")
{
    // Only its owner's death makes a lock stale, never its age.
    m_lock.setStaleLockTime(0);
}

void TableRecovery::write(const Table& table, const std::string& path, const std::string& stamp)
{
    QDir().mkpath(QFileInfo(m_file).path());
    if (!m_lock.isLocked())
        m_lock.tryLock(0);
    const QJsonObject about{
        {"version", 1}, {"path", QString::fromStdString(path)}, {"stamp", QString::fromStdString(stamp)}};
    replaceFile(m_file.toStdString(),
                QJsonDocument(about).toJson(QJsonDocument::Compact).toStdString() + "\n" + formatTable(table));
}

TableRecovery::Content TableRecovery::read() const
{
    const std::string name = m_file.toStdString();
    std::string bytes = readFile(name, 2 * maxTableBytes);
    const auto end = bytes.find('\n');
    const auto about = QJsonDocument::fromJson(QByteArray::fromStdString(bytes.substr(0, end))).object();
    if (end == std::string::npos || about["version"].toInt() != 1)
        throw InputError(name, 1, "is damaged, or was written by a newer NDTune");
    ParsedTable parsed = parseTable(std::move(bytes.erase(0, end + 1)), name);
    parsed.throwFirstError(name);
    return {std::move(parsed.table), about["path"].toString().toStdString(), about["stamp"].toString().toStdString()};
}

void TableRecovery::remove()
{
    QFile::remove(m_file);
    m_lock.unlock();
}

QString TableRecovery::setAside()
{
    const QString name = m_file + ".kept";
    QFile::rename(m_file, name);
    return name;
}

} // namespace ndtune
