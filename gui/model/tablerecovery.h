#pragma once

#include "engine/table/table.h"

#include <QLockFile>
#include <QString>

#include <memory>
#include <string>
#include <vector>

namespace ndtune {

/// The copy of one unsaved table that outlives a crash. A lock tells other instances that its owner still runs.
/// Use it from one thread at a time.
class TableRecovery {
public:
    struct Content {
        Table table;
        std::string path; ///< empty for a table that was never saved
        std::string stamp;
    };

    /// A new copy in the folder, which is made when it is first written.
    static std::shared_ptr<TableRecovery> create(const QString& folder);
    /// Takes over the copies whose owners are gone.
    static std::vector<std::shared_ptr<TableRecovery>> claimOrphans(const QString& folder);

    explicit TableRecovery(const QString& file);

    // These throw Error.
    void write(const Table& table, const std::string& path, const std::string& stamp);
    Content read() const;

    void remove();
    /// Keeps a copy that cannot be read, under a name that is not offered again. Returns that name.
    QString setAside();

private:
    QString m_file;
    QLockFile m_lock;
};

} // namespace ndtune
