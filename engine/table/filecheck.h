#pragma once

#include "engine/table/check.h"

namespace ndtune {

struct FileCheck {
    Table table;
    std::vector<Finding> findings;      ///< ordered by line
    std::vector<ReaderVerdict> readers; ///< one for each loader that the format's application has had

    std::size_t count(Finding::Level level) const;
};

/// Everything that is wrong with a file's lines and rows. It is an error where the release cannot read an ACL table,
/// or without a release, where none can. Throws InputError where the bytes are no table at all.
FileCheck checkTableFile(const std::string& bytes, const std::string& name, const CheckContext& context,
                         const std::optional<AclRelease>& release = std::nullopt);

} // namespace ndtune
