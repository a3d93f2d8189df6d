#include "engine/program/workfolder.h"

#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/base/json.h"
#include "engine/base/shellwords.h"
#include "engine/capture/folder.h"
#include "engine/table/tablefile.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace ndtune {

namespace {

constexpr std::size_t nameDigits = 12;

/// Of all that decides which searches are made and what they may find. The budget may change between attempts.
std::string workIdentity(const ProgramCommand& command, const OptimizeOptions& options)
{
    return contentHash(
               joinShellWords({joinShellWords(command.words), joinShellWords(command.environment),
                               (std::filesystem::current_path() / command.workingFolder).string(), options.rewrites,
                               joinShellWords(options.overrides), std::to_string(options.seed)}))
        .substr(0, nameDigits);
}

} // namespace

WorkFolder::WorkFolder(const ProgramCommand& command, const OptimizeOptions& options)
    : m_isKept(!options.capture.folder.empty())
{
    const std::string identity = workIdentity(command, options);
    m_capture = std::filesystem::absolute(m_isKept ? options.capture.folder : options.table + ".work-" + identity);
    m_scratch = std::filesystem::path(m_capture) / ("optimize-" + identity);
    prepareCaptureFolder(m_capture);
    makePrivateFolder(m_scratch);
}

std::string WorkFolder::pathOf(const std::string& search, const char* ending) const
{
    return scratchPath(contentHash(search).substr(0, nameDigits) + ending);
}

void WorkFolder::saveResult(const std::string& search, const SampleResult& result) const
{
    Json json{{"outcome", static_cast<int>(result.outcome)}, {"reason", result.reason}, {"seconds", result.seconds}};
    const auto add = [&](const char* name, const std::optional<TunedRow>& tuned) {
        if (!tuned)
            return;
        Table table;
        table.put(tuned->row);
        saveTable(pathOf(search + name, ".row.json"), table);
        json[name] = {{"speedup", tuned->speedup}, {"change", tuned->change}};
    };
    add("best", result.best);
    add("size_only", result.sizeOnly);
    add("any_arguments", result.anyArguments);
    add("any_size", result.anySize);
    // Last, so that a result never names a row that is not there.
    writePrivateFile(pathOf(search, ".json"), dumpJson(json));
}

std::optional<SampleResult> WorkFolder::savedResult(const std::string& search) const
{
    const std::string path = pathOf(search, ".json");
    if (!isPlainFile(path))
        return std::nullopt;
    try {
        const Json json = parseJson(readText(path, 1 << 20), path);
        const auto read = [&](const char* name) -> std::optional<TunedRow> {
            if (!json.contains(name))
                return std::nullopt;
            return TunedRow{readTable(pathOf(search + name, ".row.json")).rowsInEffect().at(0),
                            json[name].at("speedup"), json[name].at("change")};
        };
        return SampleResult{json.at("outcome").get<KernelOutcome>(),
                            json.at("reason"),
                            json.at("seconds"),
                            read("best"),
                            read("size_only"),
                            read("any_arguments"),
                            read("any_size")};
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void WorkFolder::finish() const
{
    std::error_code error;
    const std::filesystem::path kept = std::filesystem::path(m_capture) / journalName;
    std::filesystem::remove(kept, error);
    std::filesystem::rename(journalPath(), kept, error);
    std::filesystem::remove_all(m_isKept ? m_scratch : m_capture, error);
}

} // namespace ndtune
