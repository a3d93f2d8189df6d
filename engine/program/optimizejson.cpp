#include "engine/program/optimizejson.h"

#include "engine/base/enumnames.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/base/text.h"
#include "engine/capture/capturejson.h"
#include "engine/capture/folder.h"
#include "engine/table/sizerule.h"

#include <nlohmann/json.hpp>

#include <array>

namespace ndtune {

namespace {

constexpr const char* reportFileName = "/optimize.json";
constexpr int reportVersion = 1;
constexpr std::array<std::string_view, 8> kernelOutcomeNames{
    "pending", "faster", "no_gain", "not_confirmed", "changed_output", "inconclusive", "out_of_reach", "skipped"};

Json kernelReportJson(const KernelReport& kernel)
{
    Json rows = Json::array();
    for (const Row& row : kernel.rows) {
        Json& json = rows.emplace_back(Json{{"key", row.key}, {"gws", row.gws}, {"lws", row.lws}});
        if (row.rewrite)
            json["rewrite"] = row.rewrite->recipe;
        if (row.rule)
            json["rule"] = toJson(*row.rule);
    }
    return {{"id", kernel.id},
            {"kernel", kernel.name},
            {"device", kernel.device},
            {"count", kernel.launches},
            {"sizes", kernel.sizes},
            {"share", kernel.share},
            {"outcome", toString(kernel.outcome)},
            {"before_ms", kernel.beforeMs},
            {"after_ms", kernel.afterMs},
            {"speedup", kernel.afterMs > 0 ? kernel.beforeMs / kernel.afterMs : 1},
            {"detail", kernel.detail},
            {"rows", rows},
            {"problems", kernel.problemPaths}};
}

KernelReport kernelReportFromJson(const Json& json)
{
    const std::string name = json.at("outcome");
    const auto outcome = valueNamed<KernelOutcome>(kernelOutcomeNames, name);
    if (!outcome)
        throw InputError(inQuotes(name) + " is not a kernel's outcome");
    return {.id = json.at("id"),
            .name = json.at("kernel"),
            .device = json.at("device"),
            .launches = json.at("count"),
            .sizes = json.at("sizes"),
            .share = json.at("share"),
            .outcome = *outcome,
            .beforeMs = json.at("before_ms"),
            .afterMs = json.at("after_ms"),
            .detail = json.at("detail"),
            .problemPaths = json.at("problems")};
}

} // namespace

std::string toString(KernelOutcome outcome)
{
    return std::string(kernelOutcomeNames.at(static_cast<std::size_t>(outcome)));
}

Json toJson(const OptimizeReport& report)
{
    Json json = toJson(report.comparison);
    json["stopped"] = report.comparison.stopped;
    json["searches"] = report.searches;
    json["seconds"] = report.seconds;
    json["kernel_share_of_wall"] = report.kernelShareOfWall;
    json["table"] = report.tablePath;
    json["command"] = report.commandLine;
    json["kernels"] = Json::array();
    for (const KernelReport& kernel : report.kernels)
        json["kernels"].push_back(kernelReportJson(kernel));
    return json;
}

void saveOptimizeReport(const std::string& folder, const OptimizeReport& report)
{
    Json json{{"version", reportVersion}};
    json.update(toJson(report));
    writePrivateFile(folder + reportFileName, dumpJson(json, 2) + "\n");
}

std::optional<OptimizeReport> readOptimizeReport(const std::string& folder)
{
    const std::string path = folder + reportFileName;
    if (!isPlainFile(path))
        return std::nullopt;
    const Json json = parseJson(readText(path, 64 << 20), path);
    try {
        if (json.at("version").get<int>() > reportVersion)
            throw InputError("was written by a newer NDTune");
        OptimizeReport report{.comparison = comparisonFromJson(json),
                              .kernelShareOfWall = json.at("kernel_share_of_wall"),
                              .searches = json.at("searches"),
                              .seconds = json.at("seconds"),
                              .tablePath = json.at("table"),
                              .commandLine = json.at("command")};
        for (const Json& kernel : json.at("kernels"))
            report.kernels.push_back(kernelReportFromJson(kernel));
        return report;
    } catch (const InputError& error) {
        throw InputError(path, 0, error.cause());
    } catch (const std::exception& error) {
        throw InputError(path, 0, std::string("is not a report of optimize: ") + error.what());
    }
}

} // namespace ndtune
