#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/sourcetext.h"
#include "engine/base/text.h"
#include "engine/exchange/importedrun.h"
#include "engine/exchange/peerformats.h"
#include "engine/exchange/reservednames.h"
#include "engine/exchange/t1problem.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

constexpr double oldFailureTime = 1e20;

/// The word that marks a failed entry. Versions put it in "__error__", in "time" or in whatever the objective is.
std::string failureIn(const Json& entry, const std::vector<std::string>& parameters)
{
    for (const auto& [name, value] : entry.get_ref<const Json::object_t&>()) {
        if (!value.is_string() || std::ranges::find(parameters, name) != parameters.end())
            continue;
        const auto& word = value.get_ref<const std::string&>();
        if (name == "__error__" || word == "InvalidConfig" || word == "CompilationFailedConfig" ||
            word == "RuntimeFailedConfig" || word == "ErrorConfig")
            return word;
    }
    return {};
}

void readEntry(const Json& entry, ImportedRun& imported)
{
    ImportedResult result;
    for (const std::string& name : imported.parameterOrder) {
        if (!entry.contains(name))
            throw InputError("this entry lacks the parameter " + inQuotes(name));
        result.set(name, entry[name]);
    }
    const std::string failure = failureIn(entry, imported.parameterOrder);
    if (failure == "InvalidConfig")
        return imported.exclude(result.configuration);

    const auto ms = numberIn(entry, "time");
    result.buildMs = numberIn(entry, "compile_time").value_or(0);
    result.checkMs = numberIn(entry, "verification_time").value_or(0);
    if (!failure.empty()) {
        result.fail(failure == "CompilationFailedConfig" ? Status::BuildError : Status::LaunchError, failure);
        // What NDTune wrote, it can tell more exactly.
        if (const auto exact = parseStatus(entry.value("ndtune_status", "")); exact && exact != Status::Ok)
            result.fail(*exact, entry.value("ndtune_detail", ""));
    } else if (ms >= oldFailureTime) {
        result.fail(Status::LaunchError, "Kernel Tuner marked it as failed, and gives no reason");
    } else {
        result.timesMs = timesIn(entry, "times", 1);
        if (result.timesMs.empty() && ms)
            result.timesMs = {*ms};
        for (const auto& [name, value] : entry.get_ref<const Json::object_t&>()) {
            if (ms && value.is_number())
                imported.offerRate(name, value.get<double>(), *ms);
        }
    }
    imported.add(result);
}

/// As Python's str() writes it, which is how a cache's keys are made.
std::string pythonText(const Value& value)
{
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "True" : "False";
    return toSourceText(value);
}

/// An entry holds its parameters and these side by side.
const std::vector<std::string> entryFields{"time",           "times",         "compile_time",   "verification_time",
                                           "benchmark_time", "strategy_time", "framework_time", "timestamp",
                                           "__error__",      "ndtune_status", "ndtune_detail"};

/// Kernel Tuner resumes only a cache with the problem size that it was asked for, which need not be the global size.
Json problemSizeOf(const RunInfo& info)
{
    Json size = Json::array();
    if (isT1Problem(info.target.target)) {
        for (const Value& extent : t1ProblemSize(info.target.target))
            size.push_back(toJson(extent));
    }
    for (const char* name : {"problem_size_x", "problem_size_y", "problem_size_z"}) {
        if (const auto found = info.sizes.find(name); found != info.sizes.end())
            size.push_back(toJson(found->second));
    }
    if (size.empty()) {
        size = info.rules.gws;
        while (size.size() > 1 && size.back() <= 1)
            size.erase(size.size() - 1);
    }
    return size.size() == 1 ? size.front() : size;
}

Json entryOf(const Run& run, const Trial& trial, const std::vector<Axis>& axes)
{
    Json entry;
    for (const Axis& axis : axes)
        entry[axis.name] = toJson(valueOn(trial.configuration, axis.name).value_or(Value()));
    if (trial.status == Status::Ok) {
        entry["time"] = meanMs(trial);
        entry["times"] = trial.timesMs();
        if (!run.info.metric.unit.empty())
            entry.emplace(run.info.metric.unit, run.info.metric.work * 1000 / meanMs(trial));
    } else {
        // Readers before 1.4 look for the word in the objective, and later ones in "__error__".
        const char* word = trial.status == Status::BuildError ? "CompilationFailedConfig" : "RuntimeFailedConfig";
        entry["time"] = word;
        entry["__error__"] = word;
        entry["ndtune_status"] = toString(trial.status);
        entry["ndtune_detail"] = trial.detail;
    }
    // Kernel Tuner's simulation mode adds these up, so they must be there.
    for (const char* name : {"compile_time", "verification_time", "benchmark_time", "strategy_time", "framework_time"})
        entry[name] = 0;
    if (trial.status == Status::Ok)
        entry["benchmark_time"] = meanMs(trial) * static_cast<double>(trial.timesMs().size());
    return entry;
}

} // namespace

JournalContent readKernelTuner(const PeerFile& file)
{
    JournalContent content;
    ImportedRun imported;
    RunInfo& info = imported.info;
    info.key = info.kernel = file.text("kernel_name");
    info.device.name = file.text("device_name");
    file.read("problem_size", [&](const Json& size) {
        char axis = 'x';
        for (const Json& extent : size) {
            if (axis > 'z' || !extent.is_primitive() || extent.is_null())
                break;
            info.sizes[std::string("problem_size_") + axis++] = valueFromJson(extent);
            info.key += "_" + toString(valueFromJson(extent));
        }
    });
    file.read("tune_params_keys", [&](const Json& keys) { keys.get_to(imported.parameterOrder); });
    if (imported.parameterOrder.empty() || imported.parameterOrder.size() > PeerFile::maxFields)
        throw InputError(file.path(), file.line("tune_params_keys"), "tune_params_keys must name the parameters");
    // One name, or since version 1.4 a list of them.
    file.read("objective", [&](const Json& objectives) {
        for (const Json& objective : objectives) {
            if (objective != "time")
                content.warnings.push_back(formatText("{}: it was tuned for {}, but NDTune ranks it by time",
                                                      file.path(), inQuotes(objective.get<std::string>())));
        }
    });
    file.readEach("cache", [&](const Json& entry) { readEntry(entry, imported); }, content.warnings);
    content.runs.push_back(std::move(imported).finish("Kernel Tuner"));
    return content;
}

std::string kernelTunerText(const Run& original, std::vector<std::string>& notes)
{
    const Run run = withoutReservedNames(original, entryFields, notes);
    const auto axes = axesOf(run);
    Json header{{"device_name", run.info.device.name},     {"kernel_name", run.info.kernel},
                {"problem_size", problemSizeOf(run.info)}, {"tune_params_keys", Json::array()},
                {"tune_params", Json::object()},           {"objective", "time"}};
    for (const Axis& axis : axes) {
        header["tune_params_keys"].push_back(axis.name);
        for (const Value& value : axis.values)
            header["tune_params"][axis.name].push_back(toJson(value));
    }
    std::vector<std::string> entries;
    for (const Trial& trial : run.trials()) {
        std::vector<std::string> key;
        for (const Axis& axis : axes)
            key.push_back(pythonText(valueOn(trial.configuration, axis.name).value_or(Value())));
        entries.push_back("\n" + dumpJson(join(key, ",")) + ": " + dumpJson(entryOf(run, trial, axes)));
    }
    // To resume, Kernel Tuner cuts off exactly these last three characters and appends to the cache.
    std::string text = dumpJson(header);
    text.pop_back();
    return text + ",\n\"cache\": {" + join(entries, ",") + "}\n}";
}

} // namespace ndtune
