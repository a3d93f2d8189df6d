#include "gui/model/journalfolder.h"

#include <QDateTime>
#include <QStandardPaths>
#include <QUuid>

namespace ndtune {

QString journalFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ndtune/runs";
}

QString newJournalPath(const QString& targetName)
{
    return journalFolder() + "/" + targetName.section('.', 0, 0) +
           QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss-") +
           QUuid::createUuid().toString(QUuid::Id128).left(4) + ".jsonl";
}

} // namespace ndtune
