#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/importedrun.h"
#include "engine/exchange/peerformats.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

/// A word is read as the first status that it stands beside.
constexpr std::array<std::pair<Status, std::string_view>, 8> invalidities{{{Status::Ok, "correct"},
                                                                           {Status::Wrong, "correctness"},
                                                                           {Status::Overrun, "correctness"},
                                                                           {Status::Hazard, "correctness"},
                                                                           {Status::LaunchError, "runtime"},
                                                                           {Status::Crashed, "runtime"},
                                                                           {Status::Timeout, "timeout"},
                                                                           {Status::BuildError, "compile"}}};

struct MeasuredTime {
    double value = 0;
    std::optional<double> msPerUnit;
};

/// The measurement that is called "time", else the first objective that has a unit of time, such as KTT's
/// TotalDuration.
std::optional<MeasuredTime> measuredTime(const Json& entry)
{
    const Json objectives = entry.value("objectives", Json::array());
    std::optional<MeasuredTime> found;
    for (const Json& measurement : entry.value("measurements", Json::array())) {
        const auto value = numberIn(measurement, "value");
        const auto name = measurement.value("name", "");
        const auto unit = measurement.value("unit", "");
        if (value && lowerCase(name) == "time")
            return MeasuredTime{*value, unit.empty() ? std::nullopt : std::optional(millisecondsPer(unit))};
        const bool isObjective = objectives.empty() || std::ranges::count(objectives, Json(name)) > 0;
        if (value && !found && isObjective && parseTimeUnit(unit))
            found = {*value, parseTimeUnit(unit)};
    }
    return found;
}

/// The samples, else the measurement of time. The other measurements are offered as a metric.
std::vector<double> timesOf(const Json& entry, double scale, ImportedRun& imported)
{
    const auto times = timesIn(entry.value("times", Json::object()), "runtimes", scale);
    const auto measured = measuredTime(entry);
    if (!measured)
        return times;
    const double ms = measured->value * measured->msPerUnit.value_or(scale);
    for (const Json& measurement : entry["measurements"]) {
        if (const auto value = numberIn(measurement, "value"))
            imported.offerRate(measurement.value("name", ""), *value, ms);
    }
    return times.empty() ? std::vector{ms} : times;
}

void readT4Result(const Json& entry, double scale, ImportedRun& imported)
{
    ImportedResult result;
    const bool isFirst = imported.parameterOrder.empty();
    for (const auto& [name, value] : entry.at("configuration").get_ref<const Json::object_t&>()) {
        result.set(name, value);
        if (isFirst)
            imported.parameterOrder.push_back(name);
    }
    const auto word = entry.at("invalidity").get<std::string>();
    if (word == "constraints")
        return imported.exclude(result.configuration);
    const auto* known = std::ranges::find(invalidities, word, &std::pair<Status, std::string_view>::second);
    if (known == invalidities.end())
        throw InputError(inQuotes(word) + " is not one of T4's kinds of invalidity");

    // The schema has one name for the time to compile, and real files another.
    const Json times = entry.value("times", Json::object());
    result.buildMs = numberIn(times, "compilation_time").value_or(numberIn(times, "compilation").value_or(0)) * scale;
    result.checkMs = numberIn(times, "validation").value_or(0) * scale;
    if (known->first == Status::Ok)
        result.timesMs = timesOf(entry, scale, imported);
    else if (const auto exact = parseStatus(entry.value("ndtune_status", "")); exact && exact != Status::Ok)
        result.fail(*exact, entry.value("ndtune_detail", ""));
    else
        result.fail(known->first, "invalidity: " + word);
    imported.add(result);
}

Json resultOf(const Run& run, const Trial& trial, const std::vector<Axis>& axes)
{
    const bool works = trial.status == Status::Ok;
    Json result{{"configuration", Json::object()}};
    for (const Axis& axis : axes)
        result["configuration"][axis.name] = toJson(valueOn(trial.configuration, axis.name).value_or(Value()));
    // A run keeps the time to compile as one sum, but readers of real files expect the fields.
    result["times"] = {{"compilation_time", 0}, {"compilation", 0}, {"framework", 0},
                       {"search_algorithm", 0}, {"validation", 0},  {"runtimes", Json::array()}};
    result["invalidity"] =
        std::ranges::find(invalidities, trial.status, &std::pair<Status, std::string_view>::first)->second;
    result["correctness"] = works ? 1 : 0;
    result["objectives"] = Json::array({"time"});
    Json measurements = Json::array();
    if (works) {
        result["times"]["runtimes"] = trial.timesMs();
        measurements.push_back({{"name", "time"}, {"value", meanMs(trial)}, {"unit", "ms"}});
        if (const Metric& metric = run.info.metric; !metric.unit.empty())
            measurements.push_back(
                {{"name", metric.unit}, {"value", metric.work * 1000 / meanMs(trial)}, {"unit", metric.unit}});
    } else {
        result["ndtune_status"] = toString(trial.status);
        result["ndtune_detail"] = trial.detail;
    }
    result["measurements"] = std::move(measurements);
    return result;
}

} // namespace

JournalContent readT4(const PeerFile& file)
{
    if (const std::string version = file.text("schema_version"); !version.empty() && !version.starts_with("1.")) {
        throw InputError(file.path(), file.line("schema_version"),
                         formatText("this NDTune reads version 1 of T4, not {}", inQuotes(version)));
    }
    JournalContent content;
    ImportedRun imported;
    RunInfo& info = imported.info;
    // T4 names neither the kernel nor the device, unless NDTune wrote it.
    info.key = info.kernel = std::filesystem::path(file.path()).stem().string();
    std::optional<double> scale;
    file.read("metadata", [&](const Json& metadata) {
        if (metadata.contains("timeunit"))
            scale = millisecondsPer(metadata["timeunit"].get<std::string>());
        const Json own = metadata.value("ndtune", Json::object());
        info.key = own.value("key", info.key);
        info.kernel = own.value("kernel", info.kernel);
        info.sizes = valuesFromJson(own.value("sizes", Json::object()));
        info.device = deviceFromJson(own.value("device", Json::object()));
    });
    // KTT gives no timeunit: its samples and overheads are in the unit of its measured time.
    std::vector<std::string> repeatedWarnings;
    const auto findUnit = [&](const Json& entry) {
        if (const auto measured = scale ? std::nullopt : measuredTime(entry))
            scale = measured->msPerUnit;
    };
    if (!scale)
        file.readEach("results", findUnit, repeatedWarnings);
    if (!scale)
        content.warnings.push_back(file.path() + ": it gives no unit of time, so times are taken as milliseconds");
    const auto readResult = [&](const Json& entry) { readT4Result(entry, scale.value_or(1), imported); };
    file.readEach("results", readResult, content.warnings);
    content.runs.push_back(std::move(imported).finish("a T4 file"));
    return content;
}

std::string t4Text(const Run& run)
{
    const Json own{{"key", run.info.key},
                   {"kernel", run.info.kernel},
                   {"sizes", toJson(run.info.sizes)},
                   {"device", toJson(run.info.device)}};
    const auto axes = axesOf(run);
    std::vector<std::string> results;
    for (const Trial& trial : run.trials())
        results.push_back("\n" + dumpJson(resultOf(run, trial, axes)));
    return formatText("{{\"schema_version\": \"1.0.0\",\n\"metadata\": {},\n\"results\": [{}\n]}}\n",
                      dumpJson({{"timeunit", "milliseconds"}, {"ndtune", own}}), join(results, ","));
}

} // namespace ndtune
