#include "engine/capture/launchlog.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/capture/capturejson.h"
#include "engine/capture/folder.h"
#include "engine/capture/launchnotes.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ndtune {

namespace {

/// Counters are mapped a page at a time.
std::size_t talliesInBlock()
{
    return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)) / sizeof(Tally);
}

constexpr std::string_view notesEnding = ".notes";
constexpr std::string_view logEnding = ".jsonl";

using Counts = std::array<std::uint64_t, 4>;
static_assert(sizeof(Tally) == sizeof(Counts) && std::atomic<std::uint64_t>::is_always_lock_free);

void setCounts(CapturedLaunch& launch, const Counts& counts)
{
    const auto [launches, changed, timed, deviceNs] = counts;
    launch.count = launches;
    launch.changedCount = changed;
    // Launches that were still running at the end are taken to be like the others.
    if (timed != 0)
        launch.deviceMs =
            static_cast<double>(deviceNs) / 1e6 * static_cast<double>(launches) / static_cast<double>(timed);
}

void checkVersion(const Json& json, const std::string& path)
{
    if (!json.is_object() || !json.contains("version") || !json["version"].is_number_unsigned())
        throw InputError(path, 1, "has no version that is a whole number, so it is not part of a capture");
    if (json["version"] > captureVersion)
        throw InputError(path, 1,
                         formatText("has version {}, and this NDTune reads up to {}; use a newer NDTune",
                                    dumpJson(json["version"]), captureVersion));
}

void readLine(const Json& json, Capture& log)
{
    if (json.contains("warning")) {
        log.warnings.push_back(json["warning"]);
        return;
    }
    const std::size_t number = json.at("launch");
    if (json.contains("key") && number == log.launches.size()) {
        log.launches.push_back(launchFromJson(json));
    } else if (json.value("repeats", number) < number && number == log.launches.size()) {
        log.launches.push_back(CapturedLaunch(log.launches[json["repeats"]]));
    } else if (json.contains("key") || number >= log.launches.size()) {
        throw InputError(formatText("launch {} is out of order", number));
    } else if (json.contains("why_refused")) {
        log.launches[number].use = RowUse::Refused;
        log.launches[number].whyRefused = json["why_refused"];
    } else {
        log.launches[number].whyNotReplayed = json.at("why_not_replayed");
    }
}

} // namespace

LaunchLog::LaunchLog(const std::string& captureFolder, std::function<void(const std::string&)> onFailure)
    : m_onFailure(std::move(onFailure))
{
    m_unwritten.processes = 1;
    if (captureFolder.empty())
        return;
    std::string path = formatText("{}/{}/{}-XXXXXX{}", captureFolder, captureLogFolder, ::getpid(), logEnding);
    if (!Descriptor(::mkostemps(path.data(), logEnding.size(), O_CLOEXEC)))
        throw Error(formatText("cannot write in {}: {}", captureFolder, systemMessage(errno)));
    m_stem = path.substr(0, path.size() - logEnding.size());
    append(dumpJson({{"version", captureVersion}, {"program", program_invocation_short_name}}));
}

LaunchLog::Entry LaunchLog::add(const CapturedLaunch& launch)
{
    const std::lock_guard lock(m_mutex);
    const Entry entry = newEntry();
    if (m_stem.empty()) {
        m_unwritten.launches.push_back(launch);
    } else {
        Json json{{"launch", entry.number}};
        json.update(launchDescription(launch));
        append(dumpJson(json));
    }
    return entry;
}

LaunchLog::Entry LaunchLog::addRepeat(const Entry& first)
{
    const std::lock_guard lock(m_mutex);
    if (m_stem.empty() || m_count >= maxLaunches)
        return first;
    const Entry entry = newEntry();
    append(dumpJson({{"launch", entry.number}, {"repeats", first.number}}));
    return entry;
}

LaunchLog::Entry LaunchLog::newEntry()
{
    if (m_count == m_blocks.size() * talliesInBlock())
        m_blocks.push_back(newBlock());
    const std::size_t number = m_count++;
    return {number, m_blocks.back() + number % talliesInBlock()};
}

void LaunchLog::noteNotReplayed(const Entry& entry, const std::string& why)
{
    const std::lock_guard lock(m_mutex);
    append(dumpJson({{"launch", entry.number}, {"why_not_replayed", why}}));
}

void LaunchLog::noteRefused(const Entry& entry, const std::string& why)
{
    const std::lock_guard lock(m_mutex);
    if (m_stem.empty()) {
        m_unwritten.launches[entry.number].use = RowUse::Refused;
        m_unwritten.launches[entry.number].whyRefused = why;
    }
    append(dumpJson({{"launch", entry.number}, {"why_refused", why}}));
}

void LaunchLog::warn(const std::string& text)
{
    const std::lock_guard lock(m_mutex);
    if (std::ranges::count(m_unwritten.warnings, text) != 0)
        return;
    m_unwritten.warnings.push_back(text);
    append(dumpJson({{"warning", text}}));
}

Capture LaunchLog::unwritten() const
{
    const std::lock_guard lock(m_mutex);
    Capture capture = m_unwritten;
    for (std::size_t number = 0; number < capture.launches.size(); ++number) {
        const Tally& tally = m_blocks[number / talliesInBlock()][number % talliesInBlock()];
        setCounts(capture.launches[number], {tally.launches, tally.changed, tally.timed, tally.deviceNs});
    }
    std::erase_if(capture.launches, [](const CapturedLaunch& launch) { return launch.count == 0; });
    return capture;
}

Tally* LaunchLog::newBlock()
{
    if (!m_stem.empty()) {
        const Descriptor file(::open((m_stem + ".counts").c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
        const std::size_t blockBytes = talliesInBlock() * sizeof(Tally);
        const auto start = static_cast<off_t>(m_blocks.size() * blockBytes);
        // On a full disk, a write to a page that was never allocated would kill the program.
        const int errorNumber = file && fitsFileLimit((m_blocks.size() + 1) * blockBytes)
                                    ? ::posix_fallocate(file.get(), start, static_cast<off_t>(blockBytes))
                                    : errno;
        if (errorNumber == 0) {
            void* block = ::mmap(nullptr, blockBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), start);
            if (block != MAP_FAILED)
                return static_cast<Tally*>(block);
        }
        append(dumpJson({{"warning", "some launches are not listed, since their counts could not be written"}}));
        reportFailure(errorNumber != 0 ? errorNumber : ENOMEM);
    }
    return new Tally[talliesInBlock()]{};
}

void LaunchLog::appendNote(const std::string& line)
{
    const std::lock_guard lock(m_mutex);
    append(line, notesEnding);
}

void LaunchLog::append(const std::string& line, std::string_view ending)
{
    if (m_stem.empty())
        return;
    const std::string path = m_stem + std::string(ending);
    // Notes with a gap would call an argument constant that has changed, so they are all written or none is.
    if (ending == notesEnding && m_failed)
        return;
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
    struct stat status{};
    if (!file || ::fstat(file.get(), &status) != 0 ||
        !fitsFileLimit(static_cast<std::uint64_t>(status.st_size) + line.size() + 1) ||
        !writeAll(file.get(), line + "\n"))
        reportFailure(errno);
}

void LaunchLog::reportFailure(int errorNumber)
{
    if (std::exchange(m_failed, true))
        return;
    ::unlink((m_stem + std::string(notesEnding)).c_str());
    if (m_onFailure)
        m_onFailure(formatText("cannot write in {}: {}; the capture is incomplete",
                               std::filesystem::path(m_stem).parent_path().parent_path().string(),
                               systemMessage(errorNumber)));
}

Capture readLaunchLog(const std::string& path)
{
    Capture log{.processes = 1};
    std::string text = readText(path, maxLogBytes);
    // A crash or a full disk can cut the last line short.
    if (!trimmed(text).ends_with('}'))
        text.resize(text.find_last_of("\r\n") + 1);
    const auto lines = splitLines(text);
    bool hasVersion = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (trimmed(lines[index]).empty())
            continue;
        if (!std::exchange(hasVersion, true)) {
            checkVersion(parseJson(lines[index], path, index + 1), path);
            continue;
        }
        try {
            readLine(parseJson(lines[index], path, index + 1), log);
        } catch (const std::exception& error) {
            const auto* input = dynamic_cast<const InputError*>(&error);
            log.warnings.push_back(formatText("{}:{}: {}; the rest of this log is left out", path, index + 1,
                                              input != nullptr ? input->cause() : error.what()));
            break;
        }
    }

    const std::string countsPath = std::filesystem::path(path).replace_extension(".counts");
    const std::string bytes = isPlainFile(countsPath) ? readFile(countsPath, maxLogBytes) : "";
    for (std::size_t number = 0; number < std::min(log.launches.size(), bytes.size() / sizeof(Counts)); ++number) {
        Counts counts;
        std::memcpy(counts.data(), &bytes[number * sizeof(Counts)], sizeof(Counts));
        setCounts(log.launches[number], counts);
    }
    if (bytes.size() < log.launches.size() * sizeof(Counts))
        log.warnings.push_back(countsPath + " is missing or cut short, so some launches are not listed");
    if (log.warnings.empty() &&
        bytes.find_first_not_of('\0', log.launches.size() * sizeof(Counts)) != std::string::npos)
        log.warnings.push_back(path + " lacks the lines of some launches that were counted, so those are not listed");
    if (log.warnings.empty() && !hasVersion)
        log.warnings.push_back(path + " is empty, so its process's launches are not listed");
    log.incomplete = !hasVersion || bytes.size() < log.launches.size() * sizeof(Counts) ||
                     bytes.find_first_not_of('\0', log.launches.size() * sizeof(Counts)) != std::string::npos;
    readLaunchNotes(std::filesystem::path(path).replace_extension(notesEnding), log);
    // A count of 0 means that the driver refused every attempt.
    std::erase_if(log.launches, [](const CapturedLaunch& launch) { return launch.count == 0; });
    return log;
}

void checkCaptureFolder(const std::string& folder)
{
    if (!isCaptureFolder(folder))
        throw InputError(folder, 0, formatText("is not a capture folder: it has no {}", captureMarker));
    const std::string path = std::filesystem::path(folder) / captureMarker;
    checkVersion(parseJson(readText(path, 1 << 20), path), path);
}

} // namespace ndtune
