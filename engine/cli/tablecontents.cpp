#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/format.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/limits.h"

#include <algorithm>
#include <set>

namespace ndtune {

namespace {

struct ContentsOptions {
    std::string file;
    std::string against;
    bool json = false;
};

void printContentsAsJson(const Table& table, const std::vector<TableContent>& parts, const ProgramHashes& hashes)
{
    std::vector<std::string> items;
    items.reserve(parts.size());
    for (const TableContent& part : parts)
        items.push_back(formatText(
            R"({{"kind": "{}", "device": {}, "program": {}, "hash": {}, "count": {}, "bytes": {}, "voided": {}}})",
            toString(part.kind), jsonString(part.device), jsonString(part.program), jsonString(part.hash), part.count,
            part.bytes, hashes.voids(part.program, part.hash)));
    printLine(formatText(R"({{"dialect": "{}", "row_count": {}, "contents": [{}]}})", table.format().name, table.size(),
                         join(items, ", ")));
}

void printPrograms(const std::vector<ProgramContents>& programs, const ProgramHashes& hashes)
{
    std::vector<std::vector<std::string>> lines{{"Size", "Share", "Program", "Holds", "Device"}};
    for (const ProgramContents& each : programs)
        lines.push_back({formatBytes(each.bytes), formatText("{:.1f}%", 100 * each.share), each.program, each.holds,
                         each.device, hashes.voids(each.program, each.hash) ? "(voided)" : ""});
    printColumns(lines);
}

int showContents(const ContentsOptions& options)
{
    const Table table = openTableAloud(options.file).table;
    const auto hashes = options.against.empty() ? ProgramHashes() : programHashesOf(options.against);
    const auto parts = table.format().contents(table);
    if (options.json) {
        printContentsAsJson(table, parts, hashes);
        return 0;
    }
    if (!parts.empty())
        printPrograms(contentsByProgram(parts), hashes);
    auto phrases = describeExtras(table);
    phrases.insert(phrases.begin(), countOf(table.size()));
    printLine(formatText("{}: {}.", table.format().title, join(phrases, ", ")));
    if (!options.against.empty())
        printLine(describeVoided(table, options.file, hashes, options.against)
                      .value_or("The md5s of " + options.against + " void nothing in it."));
    std::set<std::string> devices;
    for (const TableContent& part : parts) {
        if (!part.device.empty())
            devices.insert(part.device);
    }
    const auto offer = [&](const char* what, std::vector<std::string> words) {
        words.insert(words.begin(), {"ndtune", "table", "trim", options.file, "--out", options.file + ".trimmed"});
        printNote(what + joinShellWords(words));
    };
    if (std::ranges::count(parts, ContentKind::Binaries, &TableContent::kind) > 0)
        offer("To drop the binaries, which are built again on the next start: ", {"--binaries"});
    if (std::ranges::count(parts, ContentKind::GemmRows, &TableContent::kind) > 0)
        printNote("To list the GEMM rows: " + joinShellWords({"ndtune", "table", "gemm", options.file}));
    if (devices.size() > 1)
        offer("To keep one device: ", {"--device", *devices.begin()});
    return 0;
}

} // namespace

ProgramHashes programHashesOf(const std::string& path)
{
    ProgramHashes hashes(openTableAloud(path).table);
    if (hashes.ofProgram.empty())
        throw InputError(path, 0, "has no md5s of programs to compare with; caches have them from MNN 3.2.1 on");
    return hashes;
}

void addTableContents(Command table)
{
    const auto options = std::make_shared<ContentsOptions>();
    Command command = table.subcommand("contents", "Show what an MNN cache holds, and what takes its space");
    command.text("FILE", options->file, "FILE", "A table", Command::Need::Required);
    command.text("--against", options->against, "FILE", "Mark what the release that wrote this cache would drop");
    command.flag("--json", options->json, "Print JSON");
    command.action([options] { return showContents(*options); });
}

} // namespace ndtune
