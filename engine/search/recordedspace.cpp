#include "engine/search/recordedspace.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/spreadsheet.h"
#include "engine/base/text.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace ndtune {

namespace {

constexpr std::uint64_t maxFileBytes = 256U << 20U;
constexpr std::size_t maxColumns = 256;
constexpr std::int64_t formatVersion = 1;
constexpr std::string_view separators = ",;\t|";
/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
constexpr std::string_view formulaStarts = "=+-@'";

std::vector<std::string> cellsOf(std::string_view line, char separator)
{
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] == '"' && quoted && line.substr(at + 1).starts_with('"'))
            cells.back() += line[at++];
        else if (line[at] == '"' && (quoted || trimmed(cells.back()).empty()))
            quoted = !quoted;
        else if (line[at] == separator && !quoted)
            cells.emplace_back();
        else
            cells.back() += line[at];
    }
    for (auto& cell : cells)
        cell = std::string(withoutPadding(trimmed(cell)));
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

/// A row that a spreadsheet has begun with one of its errors is a bad row, and must not vanish as a comment.
bool isComment(std::string_view line)
{
    line = trimmed(line.substr(line.starts_with('"') ? 1 : 0));
    return line.starts_with('#') && !startsWithCellError(line);
}

std::string cellFor(const Value& value)
{
    std::string text = toString(value);
    if (!std::holds_alternative<std::string>(value))
        return text;
    if (text.empty() || formulaStarts.find(text.front()) != std::string_view::npos || text.front() == '#' ||
        parseValue(withPlainTruth(text)) != value)
        text.insert(0, "'");
    std::string escaped;
    for (const char c : text)
        escaped += c == '"' ? "\"\"" : std::string(1, c == '\n' || c == '\r' ? ' ' : c);
    return text.find_first_of(",;\t|\"") == std::string::npos ? escaped : '"' + escaped + '"';
}

/// The lines that describe the device by a number.
template <typename Device, typename Kernel>
auto numberedFacts(Device& device, Kernel& kernel)
{
    return std::array{std::pair{"compute_units", &device.computeUnits},
                      std::pair{"device_max_work_group_size", &device.maxGroupSize},
                      std::pair{"kernel_max_work_group_size", &kernel.maxGroupSize},
                      std::pair{"preferred_multiple", &kernel.preferredMultiple},
                      std::pair{"timer_resolution_ns", &device.timerResolutionNs}};
}

class Reader {
public:
    explicit Reader(std::string path) : m_path(std::move(path)) {}

    RecordedSpace read()
    {
        const std::string text = readText(m_path, maxFileBytes);
        m_space.name = std::filesystem::path(m_path).stem().string();
        m_space.hash = contentHash(text);
        for (auto line : splitLines(text)) {
            ++m_line;
            // Joined files have a byte order mark in the middle.
            line.remove_prefix(line.starts_with("\xef\xbb\xbf") ? 3 : 0);
            if (isComment(line))
                readFact(line);
            else if (m_columns.empty())
                readHeader(line);
            else
                readRow(line);
        }
        m_line = 0;
        if (m_columns.empty())
            fail("not a recorded space: no header names the columns status and times_ms; a tuning table goes with "
                 "--table");
        if (m_space.entries.empty())
            fail("the recorded space has no rows");
        return std::move(m_space);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const { throw InputError(m_path, m_line, cause); }

    std::int64_t wholeNumber(std::string_view text, const std::string& name, std::int64_t least) const
    {
        // Spreadsheets and data frames like to write 8 as 8.0.
        const auto number = parseInteger(text.substr(0, text.size() - (text.ends_with(".0")    ? 2
                                                                       : text.ends_with(".00") ? 3
                                                                                               : 0)));
        if (!number || *number < least || *number > INT32_MAX)
            fail(formatText("{} must be a whole number from {} up, not {}", name, least, inQuotes(text)));
        return *number;
    }

    void readFact(std::string_view line)
    {
        std::string text(line.substr(line.find('#') + 1));
        std::erase(text, '"');
        text.erase(text.find_last_not_of(",;\t| ") + 1);
        const auto colon = text.find(':');
        if (colon == std::string::npos)
            return;
        const std::string name = lowerCase(trimmed(std::string_view(text).substr(0, colon)));
        std::string value(trimmed(std::string_view(text).substr(colon + 1)));
        if (name == "device") {
            m_space.device.name = value;
        } else if (name == "device_type") {
            m_space.device.type = value;
        } else if (name == "gws") {
            std::ranges::replace_if(value, [](char c) { return c == '\t' || c == '|'; }, ',');
            const auto gws = parseSize(value);
            if (!gws || volume(*gws) == 0)
                fail("gws must be one to three whole numbers from 1 up, not " + inQuotes(value));
            m_space.gws = *gws;
        } else if (name == "version" && parseReal(value).value_or(0) > formatVersion) {
            fail(
                formatText("this recorded space has version {}, and this NDTune reads up to {}", value, formatVersion));
        }
        for (const auto& [factName, fact] : numberedFacts(m_space.device, m_space.kernel)) {
            if (name == factName)
                *fact = static_cast<std::uint64_t>(wholeNumber(value, name, 0));
        }
    }

    /// Lines before the header, such as a title, are passed over.
    void readHeader(std::string_view line)
    {
        for (const char separator : separators) {
            auto names = cellsOf(line, separator);
            for (auto& name : names) {
                const std::string lower = lowerCase(name);
                if (lower == "status" || lower == "times_ms" || lower == batchSizeAxisName || localDimension(lower))
                    name = lower;
            }
            if (std::ranges::count(names, "status") == 0 || std::ranges::count(names, "times_ms") == 0)
                continue;
            if (names.size() > maxColumns)
                fail(formatText("more than the limit of {} columns", maxColumns));
            for (const auto& name : names) {
                if (!name.empty() && std::ranges::count(names, name) > 1)
                    fail(formatText("two columns are named {}", inQuotes(name)));
                if (localDimension(name))
                    m_hasLocalSize = true;
                else if (!name.empty() && name != "status" && name != "times_ms" && name != batchSizeAxisName)
                    m_space.parameterNames.push_back(name);
            }
            if (!m_hasLocalSize && m_space.parameterNames.empty())
                fail("the header names no parameter and no local size");
            m_columns = std::move(names);
            m_header = cellsOf(line, separator);
            m_separator = separator;
            return;
        }
    }

    void readTimes(std::string cell, RecordedSpace::Entry& entry) const
    {
        if (m_separator != ',')
            std::ranges::replace(cell, ',', '.');
        for (const auto word : split(cell, " \t")) {
            const auto ms = parseReal(word);
            if (!ms && !word.empty())
                fail(formatText("{} is not a time: write milliseconds like 0.25, separated by spaces", inQuotes(word)));
            if (ms)
                entry.timesMs.push_back(*ms);
        }
        if (entry.status == Status::Ok && entry.timesMs.empty())
            fail("the row is ok but has no time");
        std::erase_if(entry.timesMs, [](double ms) { return ms <= 0; });
        if (entry.status == Status::Ok && entry.timesMs.empty())
            entry.status = Status::LaunchError;
    }

    void readRow(std::string_view line)
    {
        auto cells = cellsOf(line, m_separator);
        if (cells.empty() || cells == m_header)
            return;
        if (cells.size() > m_columns.size())
            fail(formatText("the row has {} cells, and the header {}", cells.size(), m_columns.size()));
        cells.resize(m_columns.size());
        RecordedSpace::Entry entry;
        std::array<std::optional<std::uint64_t>, 3> lws;
        std::string times;
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string& name = m_columns[column];
            const std::string& cell = cells[column];
            if (name.empty())
                continue;
            if (name == "times_ms") {
                times = cell;
            } else if (cell.empty()) {
                fail("the row has no value for " + inQuotes(name));
            } else if (name == "status") {
                const auto status = parseStatus(lowerCase(cell));
                if (!status)
                    fail(inQuotes(cell) + " is not a status such as ok, build_error or launch_error");
                entry.status = *status;
            } else if (name == batchSizeAxisName) {
                entry.configuration.wbsm = static_cast<int>(wholeNumber(cell, name, -INT16_MAX));
            } else if (const auto axis = localDimension(name)) {
                lws[*axis] = wholeNumber(cell, name, 0);
            } else if (startsWithCellError(cell)) {
                fail(formatText("{} is a spreadsheet's error, not a value of {}", inQuotes(cell), inQuotes(name)));
            } else {
                entry.configuration.parameters[name] =
                    cell.starts_with('\'') ? cell.substr(1) : parseValue(withPlainTruth(cell));
            }
        }
        if (std::ranges::any_of(lws, [](const auto& size) { return size.value_or(0) != 0; })) {
            entry.configuration.lws = {lws[0].value_or(1), lws[1].value_or(1), lws[2].value_or(1)};
            if (volume(entry.configuration.lws) == 0)
                fail("some dimensions of the local size are 0, but not all");
        }
        readTimes(times, entry);
        if (const auto [earlier, isNew] = m_lines.try_emplace(toString(entry.configuration), m_line); !isNew)
            fail(formatText("{} is on line {} too", printable(earlier->first), earlier->second));
        m_space.entries.push_back(std::move(entry));
    }

    std::string m_path;
    std::size_t m_line = 0;
    std::vector<std::string> m_header;
    char m_separator = ',';
    bool m_hasLocalSize = false;
    std::vector<std::string> m_columns;
    std::map<std::string, std::size_t> m_lines;
    RecordedSpace m_space;
};

std::string factLines(const RunInfo& info)
{
    std::string text;
    const auto add = [&text](const char* name, std::string value) {
        std::ranges::replace_if(value, [](char c) { return c == '\n' || c == '\r' || c == ','; }, ' ');
        if (!value.empty() && value != "0")
            text += formatText("# {}: {}\n", name, value);
    };
    add("device", info.device.name);
    add("device_type", info.device.type);
    for (const auto& [name, fact] : numberedFacts(info.device, info.kernelInfo))
        add(name, std::to_string(*fact));
    if (const auto [x, y, z] = info.rules.gws; volume(info.rules.gws) > 1)
        text += formatText("# gws: {},{},{}\n", x, y, z);
    return text;
}

} // namespace

RecordedSpace readRecordedSpace(const std::string& path)
{
    return Reader(path).read();
}

std::string recordedSpaceText(const Run& run)
{
    std::vector<const Trial*> trials;
    std::vector<Configuration> configurations;
    for (const Trial& trial : run.trials()) {
        trials.push_back(&trial);
        configurations.push_back(trial.configuration);
    }
    // A replay starts from the first row that works.
    std::ranges::sort(trials, [&origin = run.info.origin](const Trial* left, const Trial* right) {
        if (left->configuration == origin || right->configuration == origin)
            return right->configuration != origin;
        return left->configuration < right->configuration;
    });
    std::vector<std::string> order;
    for (const Axis& axis : run.info.space->axes())
        order.push_back(axis.name);
    if (configurations.empty())
        configurations.push_back(run.info.origin);
    const Space space = Space::of(configurations, order);

    std::string text = factLines(run.info);
    for (const Axis& axis : space.axes())
        text += cellFor(axis.name) + ",";
    text += "status,times_ms\n";
    for (const Trial* trial : trials) {
        for (const Axis& axis : space.axes())
            text += cellFor(*valueOn(trial->configuration, axis.name)) + ",";
        std::vector<std::string> times;
        for (const double ms : trial->timesMs())
            times.push_back(formatText("{:.7g}", ms));
        text += toString(trial->status) + "," + join(times, " ") + "\n";
    }
    return text;
}

} // namespace ndtune
