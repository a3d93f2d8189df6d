#pragma once

#include "engine/table/acl/aclformat.h"
#include "engine/table/layout.h"

#include <array>

namespace ndtune {

/// Which cell of a line holds what.
struct AclColumns {
    std::size_t key = 0;
    std::array<std::size_t, 3> lws{1, 2, 3};
    std::optional<std::size_t> wbsm;
};

struct AclLayout : TableLayout {
    /// Lines that hold no row: headers, titles and blank ones.
    struct Filler {
        std::uint32_t offset = 0;
        std::uint32_t length = 0;
        AclColumns columns; ///< of the rows below
    };

    explicit AclLayout(const TableFormat& ofFormat) : TableLayout(ofFormat) {}

    std::string byteOrderMark;
    std::vector<Filler> fillers;
    std::uint32_t firstRowOffset = 0;
    char separator = ';';
    std::string lineEnd = "\n";
};

inline const AclLayout& aclLayoutOf(const Table& table)
{
    return static_cast<const AclLayout&>(*table.layout());
}

ParsedTable parseAclTable(TableSource source);

/// Without a byte order mark, in pieces that end with a line.
void writeAclTable(const Table& table, const PieceSink& write);

} // namespace ndtune
