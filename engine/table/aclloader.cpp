#include "engine/table/aclloader.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/cells.h"
#include "engine/table/dialect.h"

#include <algorithm>

namespace ndtune {

namespace {

bool isBlank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// As a stream reads an int: a sign and the leading digits.
std::int64_t leadingNumber(std::string_view field)
{
    while (!field.empty() && isBlank(field[0]))
        field.remove_prefix(1);
    const bool negative = field.starts_with('-');
    if (negative || field.starts_with('+'))
        field.remove_prefix(1);
    std::int64_t number = 0;
    for (; !field.empty() && field[0] >= '0' && field[0] <= '9'; field.remove_prefix(1))
        number = std::min(number * 10 + (field[0] - '0'), maxTableNumber + 1);
    return negative ? -number : number;
}

/// The next field after the key. The new loader takes any run of blanks and ';' for one separator.
std::optional<std::string_view> takeField(std::string_view& rest, AclLoader loader)
{
    const auto separates = [&](char c) { return c == ';' || (loader == AclLoader::New && isBlank(c)); };
    while (loader == AclLoader::New && !rest.empty() && separates(rest[0]))
        rest.remove_prefix(1);
    if (rest.empty())
        return std::nullopt;
    const std::string_view field(rest.begin(), std::ranges::find_if(rest, separates));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    return field;
}

std::optional<AclLoad::Loaded> loadLine(std::string_view line, AclLoader loader, bool wbsm)
{
    const auto end = line.find(';');
    if (end == std::string_view::npos)
        return std::nullopt;
    AclLoad::Loaded row{.key = line.substr(0, end)};
    line.remove_prefix(end + 1);
    for (std::size_t index = 0; index < (wbsm ? 4 : 3); ++index) {
        const auto field = takeField(line, loader);
        if (!field)
            return std::nullopt;
        if (index < 3)
            row.lws[index] = static_cast<std::uint64_t>(leadingNumber(*field));
        else
            row.wbsm = static_cast<int>(leadingNumber(*field));
    }
    return row;
}

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

std::string whyRefused(std::string_view line, bool wbsm)
{
    if (withoutPadding(trimmed(line)).find_first_not_of(";,\t") == std::string_view::npos)
        return "it is blank";
    if (contains(line, ";"))
        return wbsm ? "it has fewer than the four numbers that 'wbsm' in line 1 calls for"
                    : "it has fewer than three numbers";
    return trimmed(line).starts_with("lws") ? "it is a header" : "it has no ';'";
}

/// Gives `take` each row, and keeps none.
template <typename Take>
AclLoad walkAsAcl(std::string_view bytes, AclLoader loader, const Take& take)
{
    AclLoad load;
    bool wbsm = false;
    for (std::size_t number = 1; !bytes.empty(); ++number) {
        const auto line = bytes.substr(0, bytes.find('\n'));
        bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
        if (number == 1 && loader == AclLoader::New && (contains(line, "lws") || contains(line, "wbsm"))) {
            wbsm = contains(line, "wbsm");
            load.skippedFirstLine = true;
        } else if (auto row = loadLine(line, loader, wbsm)) {
            row->line = number;
            take(*row);
        } else {
            load.errorLine = number;
            load.cause = whyRefused(line, wbsm);
            break;
        }
    }
    return load;
}

} // namespace

AclLoader loaderOf(const AclRelease& release)
{
    return release < AclRelease{21, 2} ? AclLoader::Old : AclLoader::New;
}

std::string releasesOf(AclLoader loader)
{
    return loader == AclLoader::Old ? "ACL 18.03 to 20.11" : "ACL 21.02 and later";
}

AclLoad loadAsAcl(std::string_view bytes, AclLoader loader)
{
    std::vector<AclLoad::Loaded> rows;
    AclLoad load = walkAsAcl(bytes, loader, [&](const AclLoad::Loaded& row) { rows.push_back(row); });
    load.rows = std::move(rows);
    return load;
}

std::string AclVerdict::text() const
{
    if (outcome == Outcome::Reads)
        return releasesOf(loader) + " can read it";
    return formatText("{} would {} line {}: {}", releasesOf(loader),
                      outcome == Outcome::Refuses ? "refuse it at" : "misread", line, cause);
}

AclVerdict judgeAsAcl(std::string_view bytes, const Table& table, AclLoader loader)
{
    using enum AclVerdict::Outcome;
    if (table.dialect() == Dialect::Json)
        return {loader, Refuses, 1, "it is JSON"};
    std::optional<AclLoad::Loaded> misread;
    std::size_t matched = 0;
    std::size_t lastLine = 1;
    const AclLoad load = walkAsAcl(bytes, loader, [&](const AclLoad::Loaded& got) {
        const Row* row = matched < table.size() ? &table.row(matched) : nullptr;
        lastLine = got.line;
        if (!misread && row && got.key == row->key && got.lws == row->lws && got.wbsm == row->wbsm)
            ++matched;
        else if (!misread)
            misread = got;
    });
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
        return {loader, load.errorLine ? Refuses : Misreads, std::max<std::size_t>(load.errorLine, 1), "it is UTF-16"};
    if (load.errorLine)
        return {loader, Refuses, load.errorLine, load.cause};
    if (load.skippedFirstLine && table.size() > 0 && bytes.starts_with(table.row(0).key + ";"))
        return {loader, Misreads, 1, "it takes the row for a header, because the key contains 'lws' or 'wbsm'"};

    if (misread && misread->key.starts_with("\xef\xbb\xbf"))
        return {loader, Misreads, misread->line, "the byte order mark becomes part of the key"};
    if (misread) {
        const bool wbsmDiffers = matched < table.size() && table.row(matched).wbsm != misread->wbsm;
        return {loader, Misreads, misread->line,
                formatText("it gets the key {} with {}{}", inQuotes(misread->key), toString(misread->lws),
                           wbsmDiffers ? formatText(" and wbsm {}", misread->wbsm) : "")};
    }
    if (matched < table.size())
        return {loader, Misreads, lastLine, "it finds only " + countOf(matched)};
    return {loader};
}

std::string describeReaders(std::string_view bytes, const Table& table)
{
    if (table.dialect() == Dialect::Json)
        return "NDTune reads it; ACL needs a converted copy";
    const auto reads = [](const AclVerdict& verdict) { return verdict.outcome == AclVerdict::Outcome::Reads; };
    const auto old = judgeAsAcl(bytes, table, AclLoader::Old);
    const auto current = judgeAsAcl(bytes, table, AclLoader::New);
    if (!reads(current))
        return current.text() + "; converting the table repairs it";
    return reads(old) ? "every ACL release from 18.03 can read it" : current.text() + ", 20.11 and older cannot";
}

} // namespace ndtune
