#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/acl/aclline.h"
#include "engine/table/limits.h"

#include <algorithm>
#include <cstring>

namespace ndtune {

namespace {

constexpr std::size_t maxLineBytes = 65536;
constexpr std::size_t maxTitleLines = 8;

class AclReader {
public:
    explicit AclReader(TableSource source) : m_name(std::move(source.name)), m_layout(aclFormat())
    {
        m_layout.text = std::move(source.content);
        m_layout.byteOrderMark = std::move(source.byteOrderMark);
    }

    ParsedTable read()
    {
        const std::string_view text = m_layout.text;
        for (m_offset = 0; m_offset < text.size() && m_errors < maxReadErrors; m_offset += m_length) {
            const std::size_t size = std::strcspn(text.data() + m_offset, "\r\n");
            // Windows gives a file that it converts twice the line end CR CR LF.
            const auto rest = text.substr(m_offset + size);
            const auto lineEnd = rest.substr(0, rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : 1);
            m_length = static_cast<std::uint32_t>(size + lineEnd.size());
            if (++m_line == 1 && !lineEnd.empty())
                m_layout.lineEnd = lineEnd;
            try {
                readLine(text.substr(m_offset, size));
            } catch (const InputError& error) {
                fail(m_line, error.cause());
            }
        }
        refuseOtherData();
        judgeHeadings();
        std::ranges::stable_sort(m_findings, {}, &Finding::line);
        if (m_entries.empty())
            m_layout.firstRowOffset = m_offset;
        return {Table(std::make_shared<const AclLayout>(std::move(m_layout)), std::move(m_entries)),
                std::move(m_findings)};
    }

private:
    struct Heading {
        std::uint32_t line = 0;
        Cells cells;
    };

    void readLine(std::string_view line)
    {
        if (line.size() > maxLineBytes)
            throw InputError(formatText("the line is longer than the limit of {} bytes", maxLineBytes));
        Cells cells = line.empty() ? Cells() : splitCells(line);
        if (cells.values.empty())
            warnOnce("blank", "a blank line is skipped; ACL stops reading at one");
        else if (!hasNoNumbers(cells) || !readHeading(cells))
            return readRow(std::move(cells));
        auto& fillers = m_layout.fillers;
        if (fillers.empty() || fillers.back().offset + fillers.back().length != m_offset)
            fillers.push_back({m_offset});
        fillers.back().length += m_length;
        fillers.back().columns = m_columns;
    }

    bool readHeading(const Cells& cells)
    {
        if (const auto columns = columnsOfHeader(cells)) {
            if (m_line > 1)
                warnOnce("header", "a header below the first line is skipped; ACL stops reading there");
            if (m_layout.format == &aclFormat())
                m_layout.format = &aclFormat(AclHeader::Lws);
            useColumns(*columns);
            return true;
        }
        // An open quote starts a cell that goes on in the next line, which would then pass for a row.
        if (cells.values[0].starts_with('"'))
            throw InputError("a quote is not closed on its line");
        const bool repeated =
            std::ranges::any_of(m_headings, [&](const Heading& known) { return known.cells.values == cells.values; });
        const auto named = columnsOfNames(cells);
        const bool atTop = m_entries.empty() && m_errors == 0 && m_headings.size() < maxTitleLines;
        // One line of several cells may name the columns in any words. A second would be a row of text.
        const auto isWide = [](const Heading& heading) { return heading.cells.values.size() >= 4; };
        const bool title = cells.values.size() < 4 || std::ranges::none_of(m_headings, isWide);
        if (!repeated && !named && !(atTop && title))
            return false;
        if (atTop && !repeated)
            m_headings.push_back({m_line, cells});
        else
            warnOnce("heading", "a repeated heading is skipped");
        if (named)
            useColumns(*named);
        else if (cells.values.size() == 5 && lowerCase(cells.values[4]) == "wbsm")
            useColumns({.wbsm = 4});
        return true;
    }

    void useColumns(const AclColumns& columns)
    {
        m_columns = columns;
        if (columns.wbsm)
            m_layout.format = &aclFormat(AclHeader::LwsWbsm);
    }

    void readRow(Cells cells)
    {
        if (m_entries.size() == maxTableRows) {
            m_errors = maxReadErrors;
            throw InputError(formatText("the table has more than the limit of {} rows", maxTableRows));
        }
        const AclColumns columns = columnsForLine(cells, m_columns);
        const bool surplus = cells.values.size() > widthOf(columns);
        const char separator = cells.separator;
        Row row = rowOfCells(std::move(cells), columns);
        if (surplus)
            warnOnce("surplus", columns.wbsm ? "fields after wbsm are ignored, as ACL ignores them"
                                             : "fields after z are ignored, as ACL ignores them; a batch size "
                                               "modifier needs the header 'lws wbsm'");
        if (row.key.empty())
            warnOnce("empty_key", "the key is empty");
        if (row.key.size() <= 5 && (lowerCase(row.key) == "total" || lowerCase(row.key) == "sum"))
            warnOnce("total", "this looks like a spreadsheet's total, and is read as a row");
        if (m_entries.empty()) {
            m_layout.firstRowOffset = m_offset;
            m_layout.separator = separator;
        }
        m_entries.push_back(std::make_shared<const TableEntry>(TableEntry{std::move(row), m_line, m_offset, m_length}));
    }

    /// Any four columns of numbers would pass for rows, and no repair would make a table of them.
    void refuseOtherData() const
    {
        const auto hasNumberForKey = [](const auto& entry) { return parseReal(entry->row.key).has_value(); };
        const auto namesShape = [](const Heading& heading) {
            return std::ranges::all_of(std::array{"m", "n", "k"}, [&](const char* name) {
                return std::ranges::any_of(heading.cells.values,
                                           [&](const auto& cell) { return lowerCase(cell) == name; });
            });
        };
        // In ACL's own form, one row may have any key.
        if (!m_entries.empty() && std::ranges::all_of(m_entries, hasNumberForKey) &&
            (m_layout.separator != ';' || m_entries.front()->row.key != m_entries.back()->row.key ||
             m_entries.size() > 2))
            throw InputError(m_name, m_entries.front()->line,
                             "is not a tuning table: its lines are numbers, as in a list of GEMM shapes, and a table's "
                             "start with a kernel's key");
        if (const auto shape = std::ranges::find_if(m_headings, namesShape);
            shape != m_headings.end() && !columnsOfNames(shape->cells))
            throw InputError(m_name, shape->line,
                             "is not a tuning table: its columns M, N and K are those of a list of GEMM shapes");
    }

    /// A line without numbers is a heading only above valid rows.
    void judgeHeadings()
    {
        for (const auto& [line, cells] : m_headings) {
            const auto text = inQuotes(join(cells.values, std::string(1, cells.separator)));
            if (m_entries.empty())
                fail(line, text + " is not a row of the form key;x;y;z, and no valid row follows it");
            else
                m_findings.push_back({Finding::Level::Warning, "heading", text + " is taken for a heading", line});
        }
    }

    void fail(std::size_t line, const std::string& cause)
    {
        m_findings.push_back({Finding::Level::Error, "syntax", cause, line});
        ++m_errors;
    }

    void warnOnce(std::string_view kind, const char* message)
    {
        if (std::ranges::none_of(m_findings, [&](const Finding& finding) { return finding.kind == kind; }))
            m_findings.push_back({Finding::Level::Warning, std::string(kind), message, m_line});
    }

    std::string m_name;
    AclLayout m_layout;
    Table::Entries m_entries;
    std::vector<Finding> m_findings;
    std::vector<Heading> m_headings;
    AclColumns m_columns;
    std::size_t m_errors = 0;
    std::uint32_t m_line = 0;
    std::uint32_t m_offset = 0;
    std::uint32_t m_length = 0;
};

} // namespace

ParsedTable parseAclTable(TableSource source)
{
    return AclReader(std::move(source)).read();
}

} // namespace ndtune
