#include "engine/table/format.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/layout.h"
#include "engine/table/limits.h"

#include <algorithm>

namespace ndtune {

void ParsedTable::throwFirstError(const std::string& name) const
{
    for (const auto& finding : findings) {
        if (finding.level == Finding::Level::Error)
            throw InputError(name, finding.line, finding.message);
    }
}

void requireValidKey(std::string_view key)
{
    if (key.size() > maxKeyBytes)
        throw InputError(formatText("the key {} is longer than the limit of {} bytes", inQuotes(key), maxKeyBytes));
    if (std::ranges::any_of(key, [](unsigned char c) { return c < 0x20 || c == 0x7f; }))
        throw InputError("the key " + inQuotes(key) + " holds a control character");
}

bool TableFormat::holdsAllOf(const Row& row) const
{
    Row kept = row;
    keepOnly(kept, fields);
    return sameSettings(row, kept) && row.aboveKernelLimit == kept.aboveKernelLimit;
}

Row TableFormat::fitted(Row row, const Row* replaced) const
{
    requireValidKey(row.key);
    if (std::ranges::max(row.lws) > maxTableNumber)
        throw InputError(formatText("the local size {} is above the limit of {}", toString(row.lws), maxTableNumber));
    if (row.rewrite && !holds(Field::Rewrite))
        throw InputError(formatText("the row {} is for a rewritten kernel, which {}'s table cannot hold",
                                    inQuotes(row.key), application));
    keepOnly(row, fields);
    fit(row, replaced);
    return row;
}

std::shared_ptr<const TableLayout> TableFormat::freshLayout(const std::vector<const Table*>&) const
{
    return std::make_shared<const TableLayout>(*this);
}

Row TableFormat::newRow(const Table&, const std::string& key, const std::string& device) const
{
    return {.key = key, .device = device};
}

std::vector<ReaderVerdict> TableFormat::checkFile(std::string_view, const Table&,
                                                  const std::optional<AclRelease>& release,
                                                  std::vector<Finding>& findings) const
{
    if (release)
        findings.push_back({Finding::Level::Error, "acl_refuses", "ACL cannot read " + title + "; convert it"});
    return {};
}

} // namespace ndtune
