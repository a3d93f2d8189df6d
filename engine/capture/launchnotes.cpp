#include "engine/capture/launchnotes.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <filesystem>

namespace ndtune {

namespace {

/// A first launch counts as compiling where it took this many times as long as the later ones.
constexpr double compileFactor = 3;

Json argumentsJson(const ArgumentHistory& arguments)
{
    Json constant = Json::array();
    for (const auto& [index, bytes] : arguments.constantScalars)
        constant.push_back({index, std::vector<unsigned char>(bytes.begin(), bytes.end())});
    return {{"constant", constant}, {"varying", arguments.varyingScalars}, {"overlapping", arguments.overlapping}};
}

ArgumentHistory argumentsFromJson(const Json& json)
{
    ArgumentHistory arguments{
        .known = true, .varyingScalars = json.at("varying"), .overlapping = json.at("overlapping")};
    for (const Json& scalar : json.at("constant")) {
        const auto bytes = scalar.at(1).get<std::vector<unsigned char>>();
        arguments.constantScalars[scalar.at(0).get<unsigned>()].assign(bytes.begin(), bytes.end());
    }
    return arguments;
}

LaunchSample sampleFromJson(const Json& json, const std::filesystem::path& folder)
{
    const std::filesystem::path name = json.at("problem").get<std::string>();
    if (name.has_parent_path() && name.parent_path() != captureIncludingFolder)
        throw InputError("a sample must lie in the capture's folder");
    return {json.at("occurrence"), folder / name, sizeFromJson(json.at("gws")), json.at("lws")};
}

/// What the notes say of one launch's times.
struct NotedTimes {
    double firstMs = 0;
    std::map<unsigned, DurationClass> classes;
};

void addTimes(CapturedLaunch& launch, const NotedTimes& times)
{
    double slowestLaterMs = 0;
    for (const auto& [number, each] : times.classes) {
        launch.durations.push_back(each);
        if (each.totalMs > times.firstMs || each.firstOccurrence != 0)
            slowestLaterMs = std::max(slowestLaterMs, each.meanMs);
    }
    // With other scalars, the first launch may really have more to do.
    if (launch.count < 2 || !launch.arguments.varyingScalars.empty())
        return;
    const double laterMs = (launch.deviceMs - times.firstMs) / static_cast<double>(launch.count - 1);
    if (laterMs > 0 && times.firstMs > compileFactor * std::max(laterMs, slowestLaterMs))
        launch.firstLaunchExtraMs = times.firstMs - laterMs;
}

} // namespace

void LaunchNotes::addArguments(const ArgumentHistory& launch)
{
    const std::lock_guard lock(m_mutex);
    if (!m_arguments)
        m_arguments = launch;
    else if (!m_arguments->merge(launch))
        return;
    m_log.appendNote(dumpJson({{"launch", m_launch}, {"arguments", argumentsJson(*m_arguments)}}));
}

void LaunchNotes::addDuration(std::uint64_t occurrence, std::uint64_t nanoseconds)
{
    const std::lock_guard lock(m_mutex);
    const auto number = static_cast<unsigned>(std::bit_width(nanoseconds));
    Durations& each = m_durations.try_emplace(number, Durations{occurrence}).first->second;
    ++each.count;
    each.nanoseconds += nanoseconds;
    if (occurrence != 0 && 2 * each.nanoseconds <= 3 * each.notedNanoseconds)
        return;
    each.notedNanoseconds = each.nanoseconds;
    Json note{{"launch", m_launch},
              {"class", number},
              {"first", each.first},
              {"count", each.count},
              {"ns", each.nanoseconds}};
    if (occurrence == 0)
        note["first_ns"] = nanoseconds;
    m_log.appendNote(dumpJson(note));
}

void LaunchNotes::addSample(const LaunchSample& sample)
{
    m_log.appendNote(dumpJson({{"launch", m_launch},
                               {"problem", sample.problemPath},
                               {"occurrence", sample.occurrence},
                               {"gws", sample.gws},
                               {"lws", sample.lws}}));
}

void readLaunchNotes(const std::string& path, Capture& log)
{
    if (!isPlainFile(path))
        return;
    const std::string text = readText(path, maxLogBytes);
    const auto folder = std::filesystem::path(path).parent_path().parent_path();
    const auto lines = splitLines(text);
    std::map<std::size_t, NotedTimes> times;
    std::size_t line = 0;
    try {
        for (; line < lines.size(); ++line) {
            if (trimmed(lines[line]).empty())
                continue;
            const Json note = parseJson(lines[line], path, line + 1);
            const std::size_t number = note.at("launch");
            if (number >= log.launches.size())
                continue;
            CapturedLaunch& launch = log.launches[number];
            if (note.contains("arguments")) {
                launch.arguments = argumentsFromJson(note["arguments"]);
            } else if (note.contains("problem")) {
                const LaunchSample sample = sampleFromJson(note, folder);
                // A later copy takes the place of one that was made on blank data.
                std::erase_if(launch.samples, [&](const auto& old) { return old.occurrence == sample.occurrence; });
                launch.samples.push_back(sample);
            } else if (note.contains("class")) {
                const double ms = note.at("ns").get<double>() / 1e6;
                times[number].classes[note["class"]] = {note.at("first"), ms / note.at("count").get<double>(), ms};
                times[number].firstMs += note.value("first_ns", 0.0) / 1e6;
            }
        }
    } catch (const std::exception&) {
        log.warnings.push_back(formatText("{}:{}: is damaged, so no argument counts as constant", path, line + 1));
        for (CapturedLaunch& launch : log.launches)
            launch.arguments = {};
    }
    for (const auto& [number, noted] : times)
        addTimes(log.launches[number], noted);
}

} // namespace ndtune
