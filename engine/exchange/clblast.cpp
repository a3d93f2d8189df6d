#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/importedrun.h"
#include "engine/exchange/peerformats.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

using Synonyms = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string translated(const std::string& word, Synonyms synonyms)
{
    const auto* found = std::ranges::find(synonyms, word, &Synonyms::value_type::first);
    return found == synonyms.end() ? word : std::string(found->second);
}

std::uint64_t countOf(const std::string& text)
{
    return static_cast<std::uint64_t>(std::max<std::int64_t>(0, parseInteger(text).value_or(0)));
}

RunInfo describe(const PeerFile& file)
{
    RunInfo info;
    info.key = file.text("kernel_family") + "_" + file.text("precision");
    info.sizes["precision"] = parseValue(file.text("precision"));
    for (const std::string& key : file.keys()) {
        if (key.starts_with("arg_")) {
            info.sizes[key.substr(4)] = parseValue(file.text(key));
            info.key += "_" + file.text(key);
        }
    }
    info.device.name = file.text("device");
    info.device.vendor = file.text("device_vendor");
    info.device.type = file.text("device_type");
    info.device.platform = file.text("platform_vendor");
    info.device.platformVersion = file.text("platform_version");
    info.device.clockMhz = countOf(file.text("device_core_clock"));
    info.device.computeUnits = countOf(file.text("device_compute_units"));
    return info;
}

/// CLBlast's number for the run's PRECISION parameter or its setting "precision". Single where it has neither.
std::int64_t precisionOf(const Run& run, const Configuration& configuration)
{
    std::string word = "32";
    if (const auto setting = run.info.sizes.find("precision"); setting != run.info.sizes.end())
        word = toString(setting->second);
    if (const auto parameter = valueOn(configuration, "PRECISION"))
        word = toString(*parameter);
    const auto number = parseInteger(translated(lowerCase(word), {{"half", "16"},
                                                                  {"f16", "16"},
                                                                  {"single", "32"},
                                                                  {"float", "32"},
                                                                  {"f32", "32"},
                                                                  {"double", "64"},
                                                                  {"f64", "64"},
                                                                  {"complex_single", "3232"},
                                                                  {"complex_double", "6464"}}));
    if (!number)
        throw InputError(formatText("CLBlast has no precision {}", inQuotes(word)));
    return *number;
}

/// The axes that CLBlast can hold, which are those of unsigned integers, in its order.
std::vector<std::string> parameterNames(const Run& run, std::vector<std::string>& notes)
{
    const auto isUnsigned = [](const Value& value) {
        return !std::holds_alternative<double>(value) && toNumber(value).value_or(-1) >= 0;
    };
    std::vector<std::string> names{"PRECISION"};
    for (const Axis& axis : axesOf(run)) {
        if (axis.name == "PRECISION" && axis.values.size() > 1)
            throw InputError("a CLBlast file holds one PRECISION, and this run has several");
        if (axis.name == "PRECISION")
            continue;
        const auto other = std::ranges::find_if_not(axis.values, isUnsigned);
        if (other == axis.values.end()) {
            names.push_back(axis.name);
            continue;
        }
        const auto cause = formatText("CLBlast's parameters are unsigned integers, but {} is {}", inQuotes(axis.name),
                                      inQuotes(toString(*other)));
        if (axis.values.size() > 1)
            throw InputError(cause + "; export to t4, kernel-tuner or csv instead");
        notes.push_back(cause + "; it never varies, and is left out");
    }
    std::ranges::sort(names);
    return names;
}

void addArguments(Json& file, const Values& sizes)
{
    for (const char* argument : {"m", "n", "k", "alpha", "beta", "batch_count", "height", "width", "kernel_h",
                                 "kernel_w", "channels", "num_kernels", "from", "to", "step"}) {
        for (const auto& [name, value] : sizes) {
            if (lowerCase(name) == argument)
                file[std::string("arg_") + argument] = toString(value);
        }
    }
}

void addDevice(Json& file, const DeviceInfo& device)
{
    const std::string vendor = translated(device.vendor, {{"Intel(R) Corporation", "Intel"},
                                                          {"GenuineIntel", "Intel"},
                                                          {"Advanced Micro Devices, Inc.", "AMD"},
                                                          {"NVIDIA Corporation", "NVIDIA"}});
    constexpr std::string_view poclPrefix = "pthread-";
    file["clblast_device_type"] = device.type;
    file["clblast_device_vendor"] = vendor;
    file["clblast_device_architecture"] =
        vendor == "AMD" ? translated(device.name, {{"gfx803", "Fiji"}, {"gfx900", "Vega"}}) : "";
    file["clblast_device_name"] = device.name.substr(device.name.starts_with(poclPrefix) ? poclPrefix.size() : 0);
    file["device"] = device.name;
    file["platform_vendor"] = device.platform;
    file["platform_version"] = device.platformVersion;
    file["device_vendor"] = device.vendor;
    file["device_type"] = device.type;
    file["device_core_clock"] = std::to_string(device.clockMhz);
    file["device_compute_units"] = std::to_string(device.computeUnits);
    file["device_extra_info"] = "";
}

} // namespace

JournalContent readClblast(const PeerFile& file)
{
    JournalContent content;
    const RunInfo shared = describe(file);
    std::map<std::string, ImportedRun> kernels;
    const auto readResult = [&](const Json& entry) {
        ImportedResult result;
        const Json& parameters = entry.at("parameters");
        for (const auto& [name, value] : parameters.get_ref<const Json::object_t&>())
            result.set(name, value);
        result.timesMs = {entry.at("time").is_null() ? 0 : entry["time"].get<double>()};
        kernels[entry.at("kernel").get<std::string>()].add(result);
    };
    file.readEach("results", readResult, content.warnings);

    for (auto& [kernel, imported] : kernels) {
        imported.info = shared;
        imported.info.kernel = kernel;
        if (kernels.size() > 1)
            imported.info.key += "_" + kernel;
        Run& run = content.runs.emplace_back(std::move(imported).finish("CLBlast")).run;
        run.result->warnings.emplace_back(
            "CLBlast keeps each configuration's least time by the host's clock, which is longer than the device's");
    }
    return content;
}

std::string clblastText(const Run& run, std::vector<std::string>& notes)
{
    // CLBlast lists no failures, and reports a configuration's least time.
    std::vector<std::pair<double, const Configuration*>> working;
    for (const Trial& trial : run.trials()) {
        if (trial.status == Status::Ok)
            working.emplace_back(std::ranges::min(trial.timesMs()), &trial.configuration);
    }
    if (working.empty())
        throw InputError(
            formatText("no configuration of {} worked, and CLBlast's files hold no failures", run.info.key));
    if (const auto failed = run.trials().size() - working.size(); failed > 0)
        notes.push_back(formatText("CLBlast's files hold no failures, so {} of {} are left out", failed, run.info.key));

    const auto names = parameterNames(run, notes);
    const auto precision = precisionOf(run, *working.front().second);
    const auto parametersOf = [&](const Configuration& configuration) {
        Values values;
        for (const std::string& name : names) {
            const Value value = name == "PRECISION" ? precision : valueOn(configuration, name).value_or(Value());
            values[name] = std::holds_alternative<bool>(value) ? Value(std::int64_t{std::get<bool>(value)}) : value;
        }
        return values;
    };
    const auto& [bestMs, best] = *std::ranges::min_element(working);

    Json file;
    file["kernel_family"] = lowerCase(run.info.kernel);
    file["precision"] = std::to_string(precision);
    file["best_kernel"] = run.info.kernel;
    file["best_time"] = bestMs < 0.1 ? formatText("{:.6f}", bestMs) : formatText("{:.2f}", bestMs);
    file["best_parameters"] = toString(parametersOf(*best));
    addArguments(file, run.info.sizes);
    addDevice(file, run.info.device);
    Json& results = file["results"];
    for (const auto& [ms, configuration] : working)
        results.push_back(
            {{"kernel", run.info.kernel}, {"time", ms}, {"parameters", toJson(parametersOf(*configuration))}});
    return dumpJson(file, 2) + "\n";
}

} // namespace ndtune
