#include "engine/table/tnn.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/table/globalkey.h"
#include "engine/table/layout.h"
#include "engine/table/limits.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::string_view whiteSpace = " \t\r\n\v\f";

/// Reads words as a C++ stream does, and counts lines.
class TnnWords {
public:
    explicit TnnWords(std::string_view text) : m_text(text) { skipSpace(); }

    bool atEnd() const { return m_at == m_text.size(); }
    std::uint32_t offset() const { return static_cast<std::uint32_t>(m_at); }
    std::uint32_t line() const { return m_line; }

    std::string_view take()
    {
        const auto word = m_text.substr(m_at, m_text.find_first_of(whiteSpace, m_at) - m_at);
        m_at += word.size();
        skipSpace();
        return word;
    }

    std::uint32_t takeNumber(const char* what, std::int64_t most)
    {
        if (atEnd())
            throw InputError(formatText("the file ends before {}, so it is truncated", what));
        const auto word = take();
        const auto number = parseInteger(word);
        if (!number || *number < 0 || *number > most)
            throw InputError(
                formatText("{} is {}, but must be a whole number from 0 to {}", what, inQuotes(word), most));
        return static_cast<std::uint32_t>(*number);
    }

private:
    void skipSpace()
    {
        for (; !atEnd() && whiteSpace.find(m_text[m_at]) != std::string_view::npos; ++m_at)
            m_line += m_text[m_at] == '\n';
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::uint32_t m_line = 1;
};

struct TnnLayout : TableLayout {
    using TableLayout::TableLayout;
    bool hasByteOrderMark = false;
    bool isSorted = true;
};

const TnnLayout& tnnLayoutOf(const Table& table)
{
    return static_cast<const TnnLayout&>(*table.layout());
}

std::string tnnLine(const Row& row)
{
    const auto key = GlobalKey::parse(row.key);
    const std::size_t dimensions = key ? std::min(key->gws.size(), row.lws.size()) : row.lws.size();
    // TNN hands the numbers to the driver as they are. No numbers leave it the choice.
    const std::size_t count = row.lws == driverChoice ? 0 : dimensions;
    std::string line = row.key + " " + std::to_string(count);
    for (std::size_t axis = 0; axis < count; ++axis)
        line += " " + std::to_string(row.lws[axis]);
    return line;
}

class TnnFormat : public TableFormat {
public:
    using TableFormat::TableFormat;

    bool recognises(const TableSource& source) const override
    {
        TnnWords words(source.content);
        const std::uint32_t line = words.line();
        if (!parseInteger(words.take()))
            return false;
        // A number alone on its line may also be the title above a spreadsheet's rows.
        const auto rest = std::string_view(source.content).substr(words.offset());
        const auto next = rest.substr(0, rest.find('\n'));
        if (next.find_first_of(";,|") != std::string_view::npos)
            return false;
        const bool alone = words.atEnd() || (words.line() > line && next.find('\t') == std::string_view::npos);
        return alone || words.take().find("_global_") != std::string_view::npos;
    }

    ParsedTable read(TableSource source) const override
    {
        auto layout = std::make_shared<TnnLayout>(*this);
        layout->text = std::move(source.content);
        layout->hasByteOrderMark = !source.byteOrderMark.empty();
        TnnWords words(layout->text);
        Table::Entries entries;
        std::uint32_t line = words.line();
        try {
            const std::uint32_t count = words.takeNumber("the number of rows", maxTableRows);
            while (!words.atEnd()) {
                line = words.line();
                if (entries.size() == count)
                    throw InputError(formatText("the file announces {}, and goes on after them", countOf(count)));
                TableEntry entry{{}, line, words.offset()};
                const std::string key(words.take());
                std::vector<std::uint32_t> lws(words.takeNumber("the number of dimensions", 3));
                for (auto& size : lws)
                    size = words.takeNumber("a local size", maxTableNumber);
                entry.row = fitted({key, localSizeOf(lws)});
                entry.length = words.offset() - entry.offset;
                layout->isSorted = layout->isSorted && (entries.empty() || entries.back()->row.key <= key);
                entries.push_back(std::make_shared<const TableEntry>(std::move(entry)));
            }
            if (entries.size() < count)
                throw InputError(
                    formatText("the file announces {} and has {}, so it is truncated", countOf(count), entries.size()));
        } catch (const InputError& error) {
            throw InputError(source.name, line, "as TNN's table: " + error.cause());
        }
        return {Table(std::move(layout), std::move(entries))};
    }

    std::string write(const Table& table, const PieceSink& sink) const override
    {
        const TnnLayout& layout = tnnLayoutOf(table);
        const std::string_view source = layout.text;
        const char* lineEnd = source.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
        Table::Entries entries = table.entries();
        if (layout.isSorted)
            std::ranges::stable_sort(entries, {}, [](const auto& entry) { return std::string_view(entry->row.key); });
        std::string text = std::to_string(entries.size()) + lineEnd;
        for (const auto& entry : entries) {
            const bool isKept = !source.empty() && entry->length > 0 && !entry->edited;
            text += isKept ? source.substr(entry->offset, entry->length) : std::string_view(tnnLine(entry->row));
            if (whiteSpace.find(text.back()) == std::string_view::npos)
                text += lineEnd;
        }
        sink(text);
        return readers;
    }

    std::shared_ptr<const TableLayout> freshLayout(const std::vector<const Table*>&) const override
    {
        return std::make_shared<const TnnLayout>(*this);
    }

    std::optional<std::string> whyUnreadable(const Table& table) const override
    {
        const TnnLayout& layout = tnnLayoutOf(table);
        if (layout.hasByteOrderMark)
            return "TNN would drop the whole table, because of its byte order mark; a save repairs it";
        if (table.size() > 0 && whiteSpace.find(layout.text.back()) == std::string_view::npos)
            return "TNN would drop the whole table, because it has no final newline; check that its last number is "
                   "whole, and a save repairs it";
        return std::nullopt;
    }

    std::vector<ReaderVerdict> checkFile(std::string_view bytes, const Table& table,
                                         const std::optional<AclRelease>& release,
                                         std::vector<Finding>& findings) const override
    {
        TableFormat::checkFile(bytes, table, release, findings);
        const auto why = whyUnreadable(table);
        if (why)
            findings.push_back({Finding::Level::Error, "tnn_refuses", *why});
        return why ? std::vector<ReaderVerdict>() : std::vector<ReaderVerdict>{{application}};
    }

    std::optional<std::string> whyNeverLookedUp(std::string_view key) const override
    {
        if (GlobalKey::parse(key))
            return std::nullopt;
        return "its keys end in _global_ and the global size";
    }

protected:
    void fit(Row& row, const Row*) const override
    {
        if (row.key.empty() || row.key.find(' ') != std::string::npos)
            throw InputError("the key " + inQuotes(row.key) + " is empty or holds a blank, which TNN cannot read");
        row.gws = {};
        if (const auto key = GlobalKey::parse(row.key))
            key->fit(row);
    }
};

} // namespace

const TableFormat& tnnFormat()
{
    static const TableFormat* format = new TnnFormat({.name = "tnn",
                                                      .title = "TNN's tuning cache",
                                                      .application = "TNN",
                                                      .readers = "TNN can read it",
                                                      .fields = {Field::GlobalSize},
                                                      .fixedFields = {Field::GlobalSize},
                                                      .takesOurKeys = false,
                                                      .padsGlobalSize = true});
    return *format;
}

} // namespace ndtune
