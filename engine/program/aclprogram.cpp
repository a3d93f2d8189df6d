#include "engine/program/aclprogram.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/capture/launchlog.h"
#include "engine/table/acl/aclformat.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"
#include "engine/table/tablefile.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>

namespace ndtune {

namespace {

constexpr const char* tablePlaceholder = "{table}";

using AclLaunchShape = std::tuple<std::string, Size3, Size3, std::string>;

AclLaunchShape shapeOf(const CapturedLaunch& launch)
{
    return {launch.kernel, launch.gws, launch.offset, launch.device};
}

/// Processes that run side by side start in any order, so their logs are ordered by what they launch.
std::vector<CapturedLaunch> sequenceOf(const std::string& folder, const std::vector<std::string>& earlierLogs)
{
    std::vector<std::vector<CapturedLaunch>> processes;
    for (const std::string& name : captureLogs(folder)) {
        if (std::ranges::count(earlierLogs, name) == 0)
            processes.push_back(readLaunchLog(std::filesystem::path(folder) / captureLogFolder / name).launches);
    }
    std::ranges::sort(processes, [](const auto& a, const auto& b) {
        return std::ranges::lexicographical_compare(a, b, {}, shapeOf, shapeOf);
    });
    std::vector<CapturedLaunch> sequence;
    for (auto& launches : processes)
        std::ranges::move(launches, std::back_inserter(sequence));
    return sequence;
}

} // namespace

std::vector<const CapturedLaunch*> matchLaunches(const ListedRun& first, const ListedRun& later)
{
    std::map<AclLaunchShape, std::deque<const CapturedLaunch*>> byShape;
    for (const CapturedLaunch& launch : later.sequence)
        byShape[shapeOf(launch)].push_back(&launch);
    std::vector<const CapturedLaunch*> matched(first.sequence.size());
    for (std::size_t index = 0; index < matched.size(); ++index) {
        if (auto& left = byShape[shapeOf(first.sequence[index])]; !left.empty()) {
            matched[index] = left.front();
            left.pop_front();
        }
    }
    return matched;
}

bool launchInSameOrder(const ListedRun& a, const ListedRun& b)
{
    return std::ranges::equal(a.sequence, b.sequence, {}, shapeOf, shapeOf);
}

std::vector<std::string> withTablePath(std::vector<std::string> words, const std::string& path)
{
    for (std::string& word : words)
        word = replaceIn(word, {tablePlaceholder, path}).value_or(word);
    return words;
}

AclProgram::AclProgram(const ProgramCommand& command, const std::string& tablePath)
    : m_copyPath(std::filesystem::absolute(m_folder.path()) / std::filesystem::path(tablePath).filename()),
      m_command(command)
{
    for (std::string& word : m_command.words) {
        if (word == tablePath || word.ends_with("=" + tablePath))
            word.replace(word.size() - tablePath.size(), tablePath.size(), tablePlaceholder);
    }
    m_command.words = withTablePath(m_command.words, m_copyPath);
    m_command.environment = withTablePath(m_command.environment, m_copyPath);
    if (m_command.words == command.words && m_command.environment == command.environment)
        throw InputError("the program would ignore the table, because NDTune works on copies of it; write {table} in "
                         "its arguments where it takes the table's path, as in --tuner-file={table}");
}

void AclProgram::give(const Table& table) const
{
    replaceFile(m_copyPath, formatTable(table));
}

ListedRun AclProgram::run(const Table& table, const CaptureOptions& copies, const std::vector<std::string>& checkFiles,
                          const std::stop_token& stop) const
{
    give(table);
    const TemporaryFolder logs;
    LayerSettings settings{.capture = copies, .listsEachLaunch = true, .reusesBuilds = true};
    if (copies.folder.empty()) {
        settings.capture = {logs.path()};
        settings.record = LayerSettings::Record::Times;
    }
    const std::string& folder = settings.capture.folder;
    prepareCaptureFolder(folder);
    const auto earlierLogs = captureLogs(folder);
    ListedRun run{runObserved(m_command, settings, checkFiles, stop)};
    run.sequence = sequenceOf(folder, earlierLogs);
    if (copies.folder.empty())
        run.capture.folder.clear();
    return run;
}

std::vector<Row> AclProgram::rowsAddedTo(const Table& given) const
{
    std::vector<Row> rows = readTableOrNew(m_copyPath).rowsInEffect();
    std::erase_if(rows, [&](const Row& row) { return given.find(row.key, "") != nullptr; });
    return rows;
}

Table readAclTable(const std::string& path, bool mayBeNew)
{
    std::error_code error;
    if (mayBeNew && !std::filesystem::exists(path, error))
        return Table(aclFormat());
    Table table = readTable(path);
    if (!table.format().isLinkable)
        throw InputError(path, 0,
                         formatText("is {}, and only ACL's tables need linking to launches", table.format().title));
    if (const auto why = table.format().whyUnreadable(table))
        throw InputError(path, 0, *why + "; 'ndtune table convert' repairs it");
    return table;
}

} // namespace ndtune
