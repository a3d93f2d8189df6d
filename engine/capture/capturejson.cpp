#include "engine/capture/capturejson.h"

#include "engine/base/enumnames.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <nlohmann/json.hpp>

#include <array>

namespace ndtune {

namespace {

constexpr std::array<std::string_view, 4> timeVerdictNames{"unmeasured", "no_gain", "faster", "slower"};

RowUse parseRowUse(const std::string& text)
{
    for (const RowUse use : {RowUse::NoTable, RowUse::Applied, RowUse::Missed, RowUse::Refused}) {
        if (toString(use) == text)
            return use;
    }
    throw InputError(inQuotes(text) + " is not what can become of a row");
}

Json toJson(const ComparedTime& time)
{
    return {{"verdict", timeVerdictNames.at(static_cast<std::size_t>(time.verdict))},
            {"speedup", time.speedup},
            {"speedup_ci", time.speedupInterval},
            {"without_ms", time.withoutMeanMs},
            {"without_ci", time.withoutInterval},
            {"with_ms", time.withMeanMs},
            {"with_ci", time.withInterval},
            {"runs_without_ms", time.withoutMs},
            {"runs_with_ms", time.withMs}};
}

ComparedTime comparedTimeFromJson(const Json& json)
{
    const std::string name = json.at("verdict");
    const auto verdict = valueNamed<TimeVerdict>(timeVerdictNames, name);
    if (!verdict)
        throw InputError(inQuotes(name) + " is not a comparison's verdict");
    return {json.at("runs_without_ms"), json.at("runs_with_ms"), json.at("without_ms"),
            json.at("with_ms"),         json.at("without_ci"),   json.at("with_ci"),
            json.at("speedup"),         json.at("speedup_ci"),   *verdict};
}

} // namespace

Json launchDescription(const CapturedLaunch& launch)
{
    Json json{{"key", launch.key},          {"config_id", launch.configId}, {"kernel", launch.kernel},
              {"options", launch.options},  {"device", launch.device},      {"dimensions", launch.dimensions},
              {"gws", launch.gws},          {"offset", launch.offset},      {"lws", launch.lws},
              {"row", toString(launch.use)}};
    if (launch.use == RowUse::Applied || launch.use == RowUse::Refused)
        json["row_lws"] = launch.rowLws;
    if (!launch.ruleKey.empty())
        json["rule_of"] = launch.ruleKey;
    if (launch.coversSimilarSizes)
        json["similar_sizes"] = true;
    if (launch.fromBinary)
        json["from_binary"] = true;
    if (launch.nonUniformGroups)
        json["non_uniform"] = true;
    if (launch.maxGroupSize != 0)
        json["max_group_size"] = launch.maxGroupSize;
    if (launch.use == RowUse::Refused)
        json["why_refused"] = launch.whyRefused;
    if (!launch.whyNotReplayed.empty())
        json["why_not_replayed"] = launch.whyNotReplayed;
    return json;
}

CapturedLaunch launchFromJson(const Json& json)
{
    const CapturedLaunch launch{.configId = json.at("config_id"),
                                .key = json.at("key"),
                                .kernel = json.at("kernel"),
                                .options = json.at("options"),
                                .device = json.at("device"),
                                .dimensions = json.at("dimensions"),
                                .gws = sizeFromJson(json.at("gws")),
                                .offset = json.at("offset"),
                                .lws = json.at("lws"),
                                .coversSimilarSizes = json.value("similar_sizes", false),
                                .fromBinary = json.value("from_binary", false),
                                .maxGroupSize = json.value("max_group_size", std::uint64_t{0}),
                                .nonUniformGroups = json.value("non_uniform", false),
                                .whyNotReplayed = json.value("why_not_replayed", ""),
                                .use = parseRowUse(json.at("row")),
                                .rowLws = json.value("row_lws", driverChoice),
                                .ruleKey = json.value("rule_of", ""),
                                .whyRefused = json.value("why_refused", "")};
    // It names a file, which must lie in the capture's folder.
    if (!isIdentifier(launch.configId))
        throw InputError(inQuotes(launch.configId) + " is not a config id");
    if (launch.dimensions < 1 || launch.dimensions > 3)
        throw InputError("a launch has one to three dimensions");
    return launch;
}

Json toJson(const Capture& capture)
{
    Json launches = Json::array();
    for (const CapturedLaunch& launch : capture.launches) {
        Json json = launchDescription(launch);
        json["count"] = launch.count;
        json["changed"] = launch.changedCount;
        json["device_ms"] = launch.deviceMs;
        json["share"] = launch.share;
        if (!launch.problemPath.empty())
            json["problem"] = launch.problemPath;
        launches.push_back(std::move(json));
    }
    return {{"processes", capture.processes}, {"launches", launches}, {"warnings", capture.warnings}};
}

Json toJson(const ProgramRun& run)
{
    Json json{{"status", run.status}, {"wall_seconds", run.wallSeconds}};
    json.update(toJson(run.capture));
    return json;
}

Json toJson(const Comparison& comparison)
{
    Json json{{"status", comparison.status},
              {"device_time", toJson(comparison.device)},
              {"wall_time", toJson(comparison.wall)},
              {"same_output", comparison.sameOutput ? Json(*comparison.sameOutput) : Json()},
              {"launches", toJson(comparison.applied)["launches"]},
              {"warnings", comparison.warnings}};
    if (!comparison.outputDifference.empty())
        json["output_difference"] = comparison.outputDifference;
    if (!comparison.failure.empty())
        json["failure"] = comparison.failure;
    return json;
}

Comparison comparisonFromJson(const Json& json)
{
    const Json& same = json.at("same_output");
    return {.status = json.at("status"),
            .failure = json.value("failure", ""),
            .sameOutput = same.is_null() ? std::nullopt : std::optional(same.get<bool>()),
            .outputDifference = json.value("output_difference", ""),
            .device = comparedTimeFromJson(json.at("device_time")),
            .wall = comparedTimeFromJson(json.at("wall_time")),
            .warnings = json.at("warnings")};
}

} // namespace ndtune
