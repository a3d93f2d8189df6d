#include "engine/table/filecheck.h"

#include "engine/table/formats.h"

#include <algorithm>

namespace ndtune {

std::size_t FileCheck::count(Finding::Level level) const
{
    return static_cast<std::size_t>(std::ranges::count(findings, level, &Finding::level));
}

FileCheck checkTableFile(const std::string& bytes, const std::string& name, const CheckContext& context,
                         const std::optional<AclRelease>& release)
{
    ParsedTable parsed = parseTable(bytes, name);
    FileCheck check{std::move(parsed.table), std::move(parsed.findings)};
    for (std::size_t index = 0; index < check.table.size(); ++index) {
        for (auto& finding : checkRow(check.table, index, context)) {
            // A binary file has no line to name the row by.
            if (finding.line == 0)
                finding.message = rowTitle(check.table.row(index)) + ": " + finding.message;
            check.findings.push_back(std::move(finding));
        }
    }

    check.readers = check.table.format().checkFile(bytes, check.table, release, check.findings);
    std::ranges::stable_sort(check.findings, {}, &Finding::line);
    return check;
}

} // namespace ndtune
