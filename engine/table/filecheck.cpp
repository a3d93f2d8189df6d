#include "engine/table/filecheck.h"

#include "engine/table/tabletext.h"

#include <algorithm>

namespace ndtune {

std::size_t FileCheck::count(Finding::Level level) const
{
    return static_cast<std::size_t>(std::ranges::count(findings, level, &Finding::level));
}

FileCheck checkTableFile(const std::string& bytes, const std::string& name, const CheckContext& context,
                         const std::optional<AclRelease>& release)
{
    using enum AclVerdict::Outcome;
    using Level = Finding::Level;
    ParsedTable parsed = parseTable(bytes, name);
    FileCheck check{std::move(parsed.table), std::move(parsed.findings)};
    for (std::size_t index = 0; index < check.table.size(); ++index) {
        for (auto& finding : checkRow(check.table, index, context))
            check.findings.push_back(std::move(finding));
    }

    if (check.table.dialect() != Dialect::Json) {
        for (const AclLoader loader : {AclLoader::Old, AclLoader::New})
            check.readers.push_back(judgeAsAcl(bytes, check.table, loader));
        const bool anyReads = std::ranges::count(check.readers, Reads, &AclVerdict::outcome) > 0;
        for (const auto& verdict : check.readers) {
            if (verdict.outcome == Reads)
                continue;
            const bool fatal = release ? loaderOf(*release) == verdict.loader : !anyReads;
            const Level level = fatal ? Level::Error : verdict.loader == AclLoader::New ? Level::Warning : Level::Note;
            check.findings.push_back(
                {level, verdict.outcome == Refuses ? "acl_refuses" : "acl_misreads", verdict.text(), verdict.line});
        }
    } else if (release) {
        check.findings.push_back({Level::Error, "acl_refuses", "ACL cannot read a JSON table; convert it"});
    }
    std::ranges::stable_sort(check.findings, {}, &Finding::line);
    return check;
}

} // namespace ndtune
