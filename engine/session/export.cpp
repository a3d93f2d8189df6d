#include "engine/session/export.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/peerformats.h"
#include "engine/exchange/peerresults.h"
#include "engine/exchange/reservednames.h"
#include "engine/report/runreport.h"
#include "engine/search/recordedspace.h"
#include "engine/session/filekind.h"
#include "engine/session/rewriterows.h"
#include "engine/session/rewritestage.h"
#include "engine/session/rows.h"
#include "engine/session/runexplainer.h"
#include "engine/table/cheader.h"

#include <algorithm>
#include <cctype>
#include <deque>
#include <filesystem>
#include <ranges>
#include <set>

namespace ndtune {

namespace {

namespace fs = std::filesystem;

/// Contents by path.
using Files = std::map<std::string, std::string>;

bool isFolder(const std::string& path)
{
    std::error_code error;
    return path.ends_with('/') || fs::is_directory(path, error);
}

std::string fileAt(const std::string& path, const char* nameInFolder)
{
    return isFolder(path) ? (fs::path(path) / nameInFolder).string() : path;
}

JournalContent journalsIn(const std::string& folder)
{
    std::set<std::string> paths;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (fileKind(entry.path()) == FileKind::Journal)
            paths.insert(entry.path());
    }
    JournalContent all;
    for (const std::string& path : paths) {
        JournalContent content = readJournal(path);
        std::ranges::move(content.runs, std::back_inserter(all.runs));
        std::ranges::move(content.warnings, std::back_inserter(all.warnings));
    }
    return all;
}

/// The last run of each key and device that has trials, in their order.
std::vector<const Run*> latestRuns(const std::vector<const Run*>& runs, std::vector<std::string>& notes)
{
    std::vector<const Run*> latest;
    std::set<std::pair<std::string, std::string>> seen;
    for (const Run* run : runs | std::views::reverse) {
        if (run->trials().empty())
            notes.push_back(run->info.key + " is left out: it has no trials");
        else if (seen.emplace(run->info.key, run->info.device.name).second)
            latest.push_back(run);
        else
            notes.push_back("an earlier run of " + run->info.key + " is left out");
    }
    if (latest.empty())
        throw InputError("there are no trials to export");
    std::ranges::reverse(latest);
    return latest;
}

/// A key as part of a file's name. It comes from a file, so it must not be able to name another folder.
std::string fileNameOf(const std::string& key)
{
    std::string name = key.substr(0, 150);
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
    return name.empty() ? "run" : name;
}

std::string textOf(const Run& run, const std::string& format, std::vector<std::string>& notes)
{
    if (std::ranges::any_of(run.trials(), [](const Trial& trial) { return !recipeOf(trial.configuration).empty(); })) {
        notes.push_back(formatText("the rewritten kernels of {} are left out: a {} file has no place for them",
                                   run.info.key, format));
        return textOf(withoutRewrites(run), format, notes);
    }
    if (format == "clblast")
        return clblastText(run, notes);
    if (format == "csv")
        return recordedSpaceText(
            withoutReservedNames(run, {"status", "times_ms", "lws_x", "lws_y", "lws_z", "wbsm"}, notes));
    return format == "t4" ? t4Text(run) : kernelTunerText(run, notes);
}

Files filePerRun(const std::vector<const Run*>& runs, const ExportFormat& format, const std::string& path,
                 std::vector<std::string>& notes)
{
    if (runs.size() == 1 && !isFolder(path))
        return {{path, textOf(*runs.front(), format.name, notes)}};
    const std::string start = !isFolder(path) && path.ends_with(format.ending)
                                  ? path.substr(0, path.size() - format.ending.size()) + "_"
                                  : (fs::path(path) / "").string();
    if (runs.size() > 1)
        notes.push_back(formatText("a {} file holds one run, so each of the {} has its own", format.name, runs.size()));
    Files files;
    for (const Run* run : runs) {
        std::string name = start + fileNameOf(run->info.key) + format.ending;
        for (int copy = 2; files.contains(name); ++copy)
            name = formatText("{}{}_{}{}", start, fileNameOf(run->info.key), copy, format.ending);
        files[name] = textOf(*run, format.name, notes);
    }
    return files;
}

std::string headerText(const std::vector<const Run*>& runs, const std::string& prefix, std::vector<std::string>& notes)
{
    Table table;
    bool any = false;
    for (const Run* run : runs) {
        const auto rows = rowsOf(*run);
        if (rows.empty())
            notes.push_back(run->info.key + " is left out: its search failed, was stopped or was not needed");
        else if (!rows.front().verified)
            notes.push_back("NDTune has not checked the output of the row " + run->info.key);
        for (const Row& row : rows)
            table.put(row);
        any = any || !rows.empty();
    }
    if (!any)
        throw InputError("no search has finished with a result, so a header would have no rows");
    return formatCHeader(table, prefix);
}

/// A search that did not explain its result is explained now, where its problem is still as it was.
std::string reportText(std::vector<const Run*> runs, const Html& preface)
{
    constexpr std::size_t maxExplainedRuns = 10; // each takes a few traces
    std::deque<Run> explained;
    for (const Run*& run : runs) {
        if (!run->result || !run->result->explanations.empty() || explained.size() == maxExplainedRuns)
            continue;
        if (auto sizes = explainResult(run->info, *run->result, {}); !sizes.empty()) {
            explained.emplace_back(*run).result->explanations = std::move(sizes);
            run = &explained.back();
        }
    }
    return htmlPage("Tuning report", preface + htmlOfRuns(runs));
}

} // namespace

std::vector<ExportFormat> exportFormats()
{
    return {{"clblast", "CLBlast's tuner results", ".json"},
            {"kernel-tuner", "Kernel Tuner's cache", ".json"},
            {"t4", "T4 results", ".json"},
            {"gemm-tuner", "The result files of ACL's GEMM tuner", ""},
            {"csv", "Every trial, as a recorded space", ".csv"},
            {"header", "The winners, as a C header", ".h"},
            {"html", "A report for people, as one web page", ".html"}};
}

JournalContent readRuns(const std::string& path)
{
    if (isFolder(path))
        return journalsIn(path);
    return isPeerResults(path) ? readPeerResults(path) : readJournal(path);
}

Exported exportRuns(const std::vector<const Run*>& runs, const ExportOptions& options)
{
    const auto formats = exportFormats();
    const auto format = std::ranges::find(formats, options.format, &ExportFormat::name);
    if (format == formats.end())
        throw InputError("there is no export format " + inQuotes(options.format));

    Exported exported;
    Files files;
    if (format->name == "gemm-tuner") {
        for (auto& [name, text] : gemmTunerFiles(runs, options.toleranceMs, exported.notes))
            files[(fs::path(options.path) / name).string()] = std::move(text);
    } else if (format->name == "header") {
        files[fileAt(options.path, "tuning.h")] = headerText(runs, options.prefix, exported.notes);
    } else if (format->name == "html") {
        files[fileAt(options.path, "report.html")] = reportText(runs, options.preface);
    } else {
        files = filePerRun(latestRuns(runs, exported.notes), *format, options.path, exported.notes);
    }

    const bool intoFolder = files.begin()->first.starts_with((fs::path(options.path) / "").string());
    if (std::error_code error; intoFolder && !fs::create_directories(options.path, error) && error)
        throw Error(formatText("cannot make the folder {}: {}", options.path, error.message()));
    for (const auto& [path, text] : files) {
        replaceFile(path, text);
        exported.files.push_back(path);
    }
    return exported;
}

} // namespace ndtune
