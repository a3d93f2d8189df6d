#include "engine/base/filepieces.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/cheader.h"
#include "engine/table/compare.h"
#include "engine/table/devices.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/limits.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

struct TransformOptions {
    std::string file;
    std::vector<std::string> files;
    std::string out;
    std::string from;
    std::string to;
    std::string prefer;
    std::string device;
    std::string prefix = "ndtune";
    bool binaries = false;
    bool json = false;
};

/// Reads the inputs and writes the result, which may replace one of them unless another program got there first.
class Job {
public:
    explicit Job(const TransformOptions& options) : m_options(options) {}

    Table read(const std::string& path)
    {
        OpenedTable opened = openTableAloud(path);
        if (std::error_code ignored; std::filesystem::equivalent(path, m_options.out, ignored))
            m_stamp = opened.stamp;
        return std::move(opened.table);
    }

    int write(const Conversion& result, const std::string& said = {}) const
    {
        const std::string summary = said + saveTable(m_options.out, result.table, m_stamp).summary;
        std::vector<std::string> dropped;
        for (const auto& loss : result.dropped) {
            printWarning("this drops " + loss);
            dropped.push_back(jsonString(loss));
        }
        for (const auto& warning : result.warnings)
            printWarning(warning);
        if (m_options.json)
            printLine(formatText(R"({{"dialect": "{}", "row_count": {}, "dropped": [{}], "summary": {}}})",
                                 result.table.format().name, result.table.size(), join(dropped, ", "),
                                 jsonString(summary)));
        else if (!isStream(m_options.out))
            printLine(summary);
        else
            printNote(summary); // The table itself may have gone to standard output.
        return 0;
    }

private:
    const TransformOptions& m_options;
    std::optional<std::string> m_stamp;
};

int convertFile(const TransformOptions& options)
{
    Job job(options);
    Table table = job.read(options.file);
    if (!options.device.empty()) {
        std::vector<std::size_t> others;
        for (std::size_t index = 0; index < table.size(); ++index) {
            if (table.find(table.row(index).key, options.device) != &table.row(index))
                others.push_back(index);
        }
        if (others.size() == table.size())
            throw Error(formatText("{} has no row for the device {}", options.file, inQuotes(options.device)));
        TablePatch patch = patchToRemove(table, others);
        patch.layout = table.format().trimmedLayout(table, {.keptDevice = options.device});
        table.apply(patch);
    }
    return job.write(convert(table, formatNamed(options.to)));
}

int trimFile(const TransformOptions& options)
{
    if (!options.binaries && options.device.empty())
        throw InputError("say what to drop: --binaries, or every device but --device NAME");
    Job job(options);
    Table table = job.read(options.file);
    if (options.binaries && table.format().contents(table).empty())
        throw Error(formatText("{} ({}) holds no binaries", options.file, table.format().title));
    const std::size_t before = formatTable(table).size();
    table.apply(patchToTrim(table, {options.binaries, options.device}));
    return job.write({table},
                     formatText("Trimmed {} to {}. ", formatBytes(before), formatBytes(formatTable(table).size())));
}

void printConflicts(const Merge& merge, const TransformOptions& options)
{
    std::vector<std::string> items;
    for (const auto& conflict : merge.conflicts) {
        std::vector<std::string> choices;
        for (const auto& [source, row] : conflict.choices) {
            std::string text;
            appendJsonRow(text, row, true);
            choices.push_back(options.json
                                  ? formatText(R"({{"file": {}, "row": {}}})", jsonString(options.files[source]), text)
                                  : settingsText(row) + (row.program.empty() ? "" : " for md5 " + row.sourceHash) +
                                        " in " + options.files[source]);
        }
        const Row& row = conflict.choices[0].row;
        const std::string line = formatText("conflict: {}: {}", rowTitle(row), join(choices, ", "));
        if (options.json)
            items.push_back(formatText(R"({{"key": {}, "choices": [{}]}})", jsonString(row.key), join(choices, ", ")));
        else
            (options.prefer.empty() ? printLine : printNote)(line);
    }
    if (options.json && options.prefer.empty())
        printLine(R"({"conflicts": [)" + join(items, ", ") + "]}");
}

int mergeFiles(const TransformOptions& options)
{
    Job job(options);
    std::vector<Table> tables;
    std::vector<const Table*> sources;
    tables.reserve(options.files.size());
    for (const auto& file : options.files)
        sources.push_back(&tables.emplace_back(job.read(file)));

    // The name chooses the format, as for any new file, unless the application's files have no suffix to go by.
    const TableFormat& own = formatToSave(sources, options.out);
    const bool keepsFormat = own.suffix.empty() || own.application == formatForName(options.out).application;
    const TableFormat& format = keepsFormat ? own : jsonFormat();
    Merge merge = mergeTables(sources, format);
    if (!merge.conflicts.empty())
        printConflicts(merge, options);
    if (!merge.conflicts.empty() && options.prefer.empty())
        throw Error(countOf(merge.conflicts.size(), "conflict") +
                    ", so nothing was written; choose with --prefer first or --prefer last");
    for (const auto& conflict : merge.conflicts)
        merge.resolve(conflict, options.prefer == "last" ? conflict.choices.size() - 1 : 0);

    // What is no row has no conflicts to list, and comes from the preferred file.
    if (options.prefer == "last")
        std::ranges::reverse(sources);
    Table table(format.freshLayout(sources), {});
    for (const Row& row : merge.rows)
        table.put(row);
    Conversion result = convert(table, format);
    result.dropped = merge.dropped;
    return job.write(result, merge.conflicts.empty() ? ""
                                                     : formatText("Took the {} side of {}. ", options.prefer,
                                                                  countOf(merge.conflicts.size(), "conflict")));
}

int retargetFile(const TransformOptions& options)
{
    Job job(options);
    Table table = job.read(options.file);
    Retargeting moved = retarget(table, options.from, options.to);
    table.apply(moved.patch);
    const TableFormat& format = formatToSave(table, options.out);
    // The save of an ACL table says so itself.
    if (format.isLinkable)
        moved.whyNeverLookedUp.clear();
    return job.write(&format == &table.format() ? Conversion{table} : convert(table, format), moved.summary() + " ");
}

int splitFile(const TransformOptions& options)
{
    const Table table = openTableAloud(options.file).table;
    if (table.size() == 0)
        throw Error(options.file + " has no rows to split");
    if (std::error_code error; !std::filesystem::create_directories(options.out, error) && error)
        throw Error(formatText("cannot make the folder {}: {}", options.out, error.message()));
    std::vector<std::string> lines;
    for (const auto& part : splitByDevice(table, std::filesystem::path(options.file).stem())) {
        const std::string path = std::filesystem::path(options.out) / part.fileName;
        const std::string summary = saveTable(path, part.table).summary;
        lines.push_back(options.json ? formatText(R"({{"file": {}, "device": {}, "row_count": {}}})", jsonString(path),
                                                  jsonString(part.device.title()), part.table.size())
                                     : summary);
    }
    printLine(options.json ? R"({"parts": [)" + join(lines, ", ") + "]}" : join(lines, "\n"));
    return 0;
}

int writeHeader(const TransformOptions& options)
{
    if (std::error_code ignored; std::filesystem::equivalent(options.file, options.out, ignored))
        throw InputError("the header would replace the table; give --out another name");
    Table table = openTableAloud(options.file).table;
    table.apply(patchToRemoveHidden(table));
    replaceFile(options.out, formatCHeader(table, options.prefix));
    if (options.json)
        printLine(formatText(R"({{"row_count": {}, "function": "{}_find"}})", table.size(), options.prefix));
    else
        printNote(formatText("Wrote {} to {}; call {}_find(key, device_name).", countOf(table.size()), options.out,
                             options.prefix));
    return 0;
}

} // namespace

void addTableTransforms(Command table)
{
    constexpr auto required = Command::Need::Required;
    const auto options = std::make_shared<TransformOptions>();
    const auto add = [&](const char* name, const char* description, int (*run)(const TransformOptions&)) {
        Command command = table.subcommand(name, description);
        if (run == mergeFiles)
            command.texts("FILE", options->files, "FILE", "The tables", required);
        else
            command.text("FILE", options->file, "FILE", "A table", required);
        command.text("--out", options->out, run == splitFile ? "DIR" : "FILE", "Where the result goes", required);
        command.flag("--json", options->json, "Print JSON");
        command.action([options, run] { return run(*options); });
        return command;
    };

    Command mergeCommand = add("merge", "Join tables into one", mergeFiles);
    mergeCommand.choice("--prefer", options->prefer, {"first", "last"}, "Which file wins a conflict");
    mergeCommand.footer(
        "Without --prefer, conflicts are listed and nothing is written.\n"
        "A name in .csv gives an ACL table. Any other gives JSON, but caches of MNN and TNN keep their format.");

    Command convertCommand = add("convert", "Write a table afresh in a format, which also repairs it", convertFile);
    std::vector<std::string> formats;
    for (const TableFormat* format : tableFormats())
        formats.push_back(format->name);
    convertCommand.choice("--to", options->to, formats, "The format", required);
    convertCommand.text("--device", options->device, "NAME", "Only the rows that this device would use");
    convertCommand.footer("Every ACL release reads acl. 21.02 and later read acl-header and acl-wbsm.");

    Command retargetCommand = add("retarget", "Move one device's rows to another device", retargetFile);
    retargetCommand.text("--from", options->from, "DEVICE", "Such as g76_MP12", required);
    retargetCommand.text("--to", options->to, "DEVICE", "Such as g78_MP14", required);
    retargetCommand.footer("A Mali's midgard rows move with it, and stay midgard.");

    Command trimCommand = add("trim", "Drop an MNN cache's program binaries, or other devices", trimFile);
    trimCommand.flag("--binaries", options->binaries, "Drop the binaries, and keep the tuning");
    trimCommand.text("--device", options->device, "NAME", "Keep only what this device has");

    add("split", "Write one table for each device", splitFile);
    add("header", "Write a C header with the rows and a look-up function", writeHeader)
        .text("--prefix", options->prefix, "NAME", "Starts the header's names; ndtune by default");
}

} // namespace ndtune
