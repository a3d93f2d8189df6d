#include "engine/table/acl/aclloader.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/cells.h"
#include "engine/table/limits.h"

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

/// Reads on from `load`, gives `take` each row, and keeps none.
template <typename Take>
void walkAsAcl(std::string_view bytes, AclLoader loader, AclLoad& load, const Take& take)
{
    while (!bytes.empty() && load.errorLine == 0) {
        const auto line = bytes.substr(0, bytes.find('\n'));
        bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
        if (++load.lines == 1 && loader == AclLoader::New && (contains(line, "lws") || contains(line, "wbsm"))) {
            load.wbsm = contains(line, "wbsm");
            load.skippedFirstLine = true;
        } else if (auto row = loadLine(line, loader, load.wbsm)) {
            row->line = load.lines;
            take(*row);
        } else {
            load.errorLine = load.lines;
            load.cause = whyRefused(line, load.wbsm);
        }
    }
}

} // namespace

AclLoader loaderOf(const AclRelease& release)
{
    return release < AclRelease{21, 2} ? AclLoader::Old : AclLoader::New;
}

AclLoad loadAsAcl(std::string_view bytes, AclLoader loader)
{
    AclLoad load;
    walkAsAcl(bytes, loader, load, [&](const AclLoad::Loaded& row) { load.rows.push_back(row); });
    return load;
}

void AclJudge::add(std::string_view lines)
{
    if (m_load.lines == 0) {
        m_isUtf16 = lines.starts_with("\xff\xfe") || lines.starts_with("\xfe\xff");
        m_startsWithRow = m_table.size() > 0 && lines.starts_with(m_table.row(0).key + ";");
    }
    walkAsAcl(lines, m_loader, m_load, [&](const AclLoad::Loaded& got) {
        const Row* row = m_matched < m_table.size() ? &m_table.row(m_matched) : nullptr;
        if (!m_misread.empty())
            return;
        m_line = got.line;
        if (row && got.key == row->key && got.lws == row->lws && got.wbsm == row->wbsm)
            ++m_matched;
        else if (got.key.starts_with("\xef\xbb\xbf"))
            m_misread = "the byte order mark becomes part of the key";
        else
            m_misread = formatText("it gets the key {} with {}{}", inQuotes(got.key), toString(got.lws),
                                   row && row->wbsm != got.wbsm ? formatText(" and wbsm {}", got.wbsm) : "");
    });
}

ReaderVerdict AclJudge::verdict() const
{
    using enum ReaderVerdict::Outcome;
    const char* releases = m_loader == AclLoader::Old ? "ACL 18.03 to 20.11" : "ACL 21.02 and later";
    if (m_isUtf16)
        return {releases, m_load.errorLine ? Refuses : Misreads, std::max<std::size_t>(m_load.errorLine, 1),
                "it is UTF-16"};
    if (m_load.errorLine)
        return {releases, Refuses, m_load.errorLine, m_load.cause};
    if (m_load.skippedFirstLine && m_startsWithRow)
        return {releases, Misreads, 1, "it takes the row for a header, because the key contains 'lws' or 'wbsm'"};
    if (!m_misread.empty())
        return {releases, Misreads, m_line, m_misread};
    if (m_matched < m_table.size())
        return {releases, Misreads, m_line, "it finds only " + countOf(m_matched)};
    return {releases};
}

ReaderVerdict judgeAsAcl(std::string_view bytes, const Table& table, AclLoader loader)
{
    AclJudge judge(table, loader);
    judge.add(bytes);
    return judge.verdict();
}

} // namespace ndtune
