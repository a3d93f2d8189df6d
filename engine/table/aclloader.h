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

} // namespace ndtune
