#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/json.h"
#include "engine/base/rewrittenjson.h"
#include "engine/base/text.h"
#include "engine/table/formats.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/layout.h"
#include "engine/table/limits.h"
#include "engine/table/sizerule.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <sys/mman.h>

namespace ndtune {

namespace {

/// Moves a pointer that the reader can see, because the parser's events carry no position.
struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char** at;

    reference operator*() const { return **at; }
    Cursor& operator++() { return ++*at, *this; }
    bool operator==(const Cursor& other) const { return *at == *other.at; }
};

/// Without the library's own prefix.
std::string causeOf(const Json::exception& error)
{
    const std::string_view what = error.what();
    return printable(what.substr(what.find(error.id < 200 ? ": " : "] ") + 2, 200));
}

/// Builds rows from the parser's events: a document tree would take several times their memory.
class JsonReader {
public:
    /// It destroys the text as it goes.
    JsonReader(std::string& text, const std::string& name)
        : m_name(name), m_at(text.data()), m_end(text.data() + text.size()), m_counted(m_at), m_kept(text.data())
    {
    }

    ParsedTable read()
    {
        Json::sax_parse(Cursor{&m_at}, Cursor{&m_end}, this);
        if (!m_isTable || !m_hasVersion || !m_hasRows)
            throw InputError(m_name, 1,
                             R"(is JSON, but not a tuning table: that has "format": "ndtune-table", "version": 1 )"
                             R"(and a list of "rows")");
        return {Table(jsonFormat().freshLayout(), std::move(m_entries)), std::move(m_findings)};
    }

    bool null() { return scalar(std::nullopt); }
    bool boolean(bool value) { return scalar(value); }
    bool number_integer(std::int64_t value) { return scalar(value); }
    bool number_unsigned(std::uint64_t value)
    {
        const auto narrow = static_cast<std::int64_t>(value);
        return narrow >= 0 ? scalar(narrow) : scalar(static_cast<double>(value));
    }
    bool number_float(double value, const std::string&) { return scalar(value); }
    bool string(const std::string& value) { return scalar(value); }
    bool binary(const Json::binary_t&) { return false; }
    bool start_object(std::size_t) { return open(false); }
    bool start_array(std::size_t) { return open(true); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(const std::string& name)
    {
        if (m_skipped == 0)
            (m_place == Place::Parameters ? m_parameter : m_member) = name;
        return true;
    }

    bool parse_error(std::size_t, const std::string&, const Json::exception& error)
    {
        throw InputError(m_name, line(), "not valid JSON: " + causeOf(error));
    }

private:
    enum class Place { Outside, Top, Rows, Row, Size, Parameters };

    bool is(std::string_view member) const { return m_member == member; }

    bool open(bool array)
    {
        if (m_skipped > 0) {
            if (++m_skipped > maxJsonDepth)
                throw InputError(m_name, line(),
                                 formatText("JSON nests deeper than the limit of {} levels", maxJsonDepth));
        } else if (m_place == Place::Outside) {
            m_place = Place::Top;
        } else if (m_place == Place::Top && array && is("rows")) {
            m_place = Place::Rows;
            m_hasRows = true;
        } else if (m_place == Place::Rows && !array) {
            m_place = Place::Row;
            m_entry = {.line = line()};
            releaseText();
            m_hasKey = m_hasSize = m_rowFailed = false;
        } else if (m_place == Place::Row && array && (is("lws") || is("gws"))) {
            m_place = Place::Size;
            m_axis = 0;
        } else if (m_place == Place::Row && !array && is("parameters")) {
            m_place = Place::Parameters;
        } else if (m_place == Place::Row && !array && (is("rewrite") || is("rule"))) {
            m_objectStart = m_at - 1;
            m_skipped = 1;
        } else {
            scalar(std::nullopt);
            m_skipped = 1;
        }
        return true;
    }

    bool close()
    {
        if (m_skipped > 0) {
            if (--m_skipped == 0 && m_objectStart)
                takeObject({std::exchange(m_objectStart, nullptr), m_at});
            return true;
        }
        if (m_place == Place::Size && m_axis != 3)
            failOnSize();
        m_hasSize = m_hasSize || (m_place == Place::Size && is("lws"));
        if (m_place == Place::Row)
            finishRow();
        m_place = m_place == Place::Rows ? Place::Top : m_place == Place::Row ? Place::Rows : Place::Row;
        return true;
    }

    /// Nothing stands for null, and for a list or an object where none belongs.
    bool scalar(std::optional<Value> value)
    {
        if (m_skipped > 0)
            return true;
        if (m_place == Place::Top)
            takeTopMember(value);
        else if (m_place == Place::Row)
            takeRowMember(value);
        else if (m_place == Place::Size)
            takeAxis(value);
        else if (m_place == Place::Parameters && value)
            m_entry.row.parameters[m_parameter] = std::move(*value);
        else if (m_place == Place::Parameters)
            fail("the parameter " + inQuotes(m_parameter) + " must be a number, a boolean or a word");
        else
            fail(R"(a row is an object, such as {"key": "...", "lws": [4, 2, 1]})");
        return true;
    }

    template <typename Type>
    static Type* as(std::optional<Value>& value)
    {
        return value ? std::get_if<Type>(&*value) : nullptr;
    }

    /// Some programs write 4 as 4.0.
    static const std::int64_t* asWhole(std::optional<Value>& value)
    {
        if (const auto* real = as<double>(value); real && std::abs(*real) < 1e15 && std::trunc(*real) == *real)
            value = static_cast<std::int64_t>(*real);
        return as<std::int64_t>(value);
    }

    void takeTopMember(std::optional<Value>& value)
    {
        if (is("format")) {
            if (value == Value("ndtune-journal"))
                throw InputError(m_name, line(), "is a journal, not a tuning table");
            m_isTable = value == Value("ndtune-table");
        } else if (is("version")) {
            const auto* version = asWhole(value);
            if (version && *version > newestJsonTableVersion)
                throw InputError(m_name, line(),
                                 formatText("has version {}, and this NDTune reads up to version {}; use a newer one",
                                            *version, newestJsonTableVersion));
            m_hasVersion = version && *version >= 1;
        } else {
            warnOfMember();
        }
    }

    void takeRowMember(std::optional<Value>& value)
    {
        Row& row = m_entry.row;
        const auto take = [&]<typename Type>(Type& member, const char* kind) {
            if (auto* held = as<Type>(value))
                member = std::move(*held);
            else
                fail(formatText("\"{}\" must be {}", m_member, kind));
        };
        m_hasKey = m_hasKey || is("key");
        if (auto* text = is("key")              ? &row.key
                         : is("device")         ? &row.device
                         : is("driver")         ? &row.driver
                         : is("source_hash")    ? &row.sourceHash
                         : is("arguments_hash") ? &row.argumentsHash
                         : is("program")        ? &row.program
                                                : nullptr) {
            take(*text, "text");
        } else if (auto* flag = is("verified")             ? &row.verified
                                : is("above_kernel_limit") ? &row.aboveKernelLimit
                                : is("overrides_program")  ? &row.overridesProgram
                                                           : nullptr) {
            take(*flag, "true or false");
        } else if (is("time_ms") || is("baseline_ms")) {
            if (const auto* whole = as<std::int64_t>(value))
                value = static_cast<double>(*whole);
            take(is("time_ms") ? row.timeMs : row.baselineMs, "a number");
        } else if (is("wbsm")) {
            const auto* number = asWhole(value);
            row.wbsm = number ? static_cast<int>(*number) : 0;
            if (!number || row.wbsm != *number)
                fail("\"wbsm\" must be a small whole number");
        } else if (is("lws") || is("gws")) {
            failOnSize();
        } else if (is("parameters")) {
            fail("\"parameters\" must be an object of names and values");
        } else if (is("rewrite") || is("rule")) {
            fail(formatText("\"{}\" must be an object", m_member));
        } else {
            warnOfMember();
        }
    }

    void takeObject(std::string_view text)
    {
        try {
            const Json json = parseJson(text, m_name);
            if (is("rewrite"))
                m_entry.row.rewrite = std::make_shared<const RewrittenKernel>(rewrittenKernelFromJson(json));
            else
                m_entry.row.rule = std::make_shared<const SizeRule>(sizeRuleFromJson(json));
        } catch (const InputError& error) {
            fail(formatText("\"{}\": {}", m_member, error.cause()));
        } catch (const Json::exception& error) {
            fail(formatText("\"{}\": {}", m_member, causeOf(error)));
        }
    }

    void takeAxis(std::optional<Value>& value)
    {
        const auto* number = asWhole(value);
        if (!number || *number < 0 || m_axis == 3)
            return failOnSize();
        (is("lws") ? m_entry.row.lws : m_entry.row.gws)[m_axis++] = static_cast<std::uint64_t>(*number);
    }

    void finishRow()
    {
        if (m_entries.size() == maxTableRows)
            throw InputError(m_name, line(), formatText("the table has more than the limit of {} rows", maxTableRows));
        if (!m_hasKey || !m_hasSize)
            fail(R"(a row needs a "key" and an "lws")");
        try {
            m_entry.row = jsonFormat().fitted(std::move(m_entry.row));
        } catch (const InputError& error) {
            fail(error.cause());
        }
        if (!m_rowFailed)
            m_entries.push_back(std::make_shared<const TableEntry>(std::move(m_entry)));
    }

    /// Gives the system the pages that have been read, so that the text and the rows are never both whole in memory.
    void releaseText()
    {
        constexpr std::ptrdiff_t step = 1 << 20; // a multiple of any page size
        if (m_counted - m_kept < 2 * step)
            return;
        m_kept += -reinterpret_cast<std::uintptr_t>(m_kept) % step;
        ::madvise(m_kept, step, MADV_DONTNEED);
        m_kept += step;
    }

    void failOnSize() { fail(formatText("\"{}\" must be three whole numbers from 0 up", m_member)); }

    void fail(const std::string& cause)
    {
        if ((!m_rowFailed || m_place == Place::Rows) && m_errors++ < maxReadErrors)
            m_findings.push_back({Finding::Level::Error, "syntax", cause, line()});
        m_rowFailed = true;
    }

    void warnOfMember()
    {
        constexpr std::size_t maxNamed = 8;
        if (m_unknown.size() == maxNamed || std::ranges::find(m_unknown, m_member) != m_unknown.end())
            return;
        m_unknown.push_back(m_member);
        m_findings.push_back({Finding::Level::Warning, "unknown_member",
                              "the member " + inQuotes(m_member) + " is unknown, and a save leaves it out", line()});
    }

    std::uint32_t line()
    {
        // The parser has read one character beyond a number, which may end the line.
        const char* upTo = std::max(m_counted + 1, m_at) - 1;
        for (std::string_view rest(m_counted, upTo); rest.find('\n') != std::string_view::npos; ++m_line)
            rest.remove_prefix(rest.find('\n') + 1);
        m_counted = upTo;
        return m_line;
    }

    const std::string& m_name;
    const char* m_at;
    const char* m_end;
    const char* m_counted;
    char* m_kept;
    std::uint32_t m_line = 1;

    Place m_place = Place::Outside;
    int m_skipped = 0;                   ///< the depth inside a value that is passed over
    const char* m_objectStart = nullptr; ///< of a rewrite or a rule, which is read whole once it has been passed over
    std::string m_member;
    std::string m_parameter;
    std::size_t m_axis = 0;
    TableEntry m_entry;
    bool m_hasKey = false;
    bool m_hasSize = false;
    bool m_rowFailed = false;

    bool m_isTable = false;
    bool m_hasVersion = false;
    bool m_hasRows = false;
    Table::Entries m_entries;
    std::vector<Finding> m_findings;
    std::vector<std::string> m_unknown;
    std::size_t m_errors = 0;
};

} // namespace

ParsedTable parseJsonTable(std::string text, const std::string& name)
{
    return JsonReader(text, name).read();
}

} // namespace ndtune
