#pragma once

#include <QString>

namespace ndtune {

/// Where each search's journal is kept as it runs.
QString journalFolder();
/// A name in that folder which no other search has.
QString newJournalPath(const QString& targetName);

} // namespace ndtune
