#pragma once

#include "engine/base/aclrelease.h"
#include "engine/table/finding.h"
#include "engine/table/table.h"

namespace ndtune {

/// ACL has had two loaders. The header line came with the second, in 21.02.
enum class AclLoader { Old, New };

AclLoader loaderOf(const AclRelease& release);

/// What one of ACL's loaders makes of a file, misreads included.
struct AclLoad {
    struct Loaded {
        std::size_t line = 0;
        std::string_view key;
        Size3 lws{};
        int wbsm = 0;
    };
    std::vector<Loaded> rows;  ///< with duplicates; they point into the bytes
    std::size_t errorLine = 0; ///< where it throws, or 0
    std::string cause;
    bool skippedFirstLine = false;
    bool wbsm = false; ///< the first line calls for it
    std::size_t lines = 0;
};

AclLoad loadAsAcl(std::string_view bytes, AclLoader loader);

/// Whether the loader gets the table's rows out of the bytes.
ReaderVerdict judgeAsAcl(std::string_view bytes, const Table& table, AclLoader loader);

/// judgeAsAcl, for bytes that come in pieces. The table must outlive it.
class AclJudge {
public:
    AclJudge(const Table& table, AclLoader loader) : m_table(table), m_loader(loader) {}

    /// Each piece but the last ends with a line feed.
    void add(std::string_view lines);
    ReaderVerdict verdict() const;

private:
    const Table& m_table;
    AclLoader m_loader;
    AclLoad m_load;
    bool m_isUtf16 = false;
    bool m_startsWithRow = false;
    std::size_t m_matched = 0;
    std::size_t m_line = 1; ///< of the first misread row, else of the last row
    std::string m_misread;
};

} // namespace ndtune
