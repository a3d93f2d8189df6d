#pragma once

#include "engine/base/aclrelease.h"
#include "engine/table/table.h"

namespace ndtune {

/// ACL has had two loaders. The header line came with the second, in 21.02.
enum class AclLoader { Old, New };

AclLoader loaderOf(const AclRelease& release);

/// "ACL 18.03 to 20.11", "ACL 21.02 and later".
std::string releasesOf(AclLoader loader);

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

struct AclVerdict {
    enum class Outcome { Reads, Refuses, Misreads };
    AclLoader loader = AclLoader::New;
    Outcome outcome = Outcome::Reads;
    std::size_t line = 0;
    std::string cause;

    /// "ACL 21.02 and later stops at line 3: it is blank".
    std::string text() const;
};

/// Whether the loader gets the table's rows out of the bytes.
AclVerdict judgeAsAcl(std::string_view bytes, const Table& table, AclLoader loader);

/// Who can read these bytes of the table, as a clause for the user.
std::string describeReaders(std::string_view bytes, const Table& table);

/// The same, from the verdicts of both loaders.
std::string describeReaders(const AclVerdict& old, const AclVerdict& current);

/// judgeAsAcl, for bytes that come in pieces. The table must outlive it.
class AclJudge {
public:
    AclJudge(const Table& table, AclLoader loader) : m_table(table), m_loader(loader) {}

    /// Each piece but the last ends with a line feed.
    void add(std::string_view lines);
    AclVerdict verdict() const;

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
