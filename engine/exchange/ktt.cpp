#include "engine/exchange/importedrun.h"
#include "engine/exchange/peerformats.h"

#include <nlohmann/json.hpp>

namespace ndtune {

namespace {

/// A kernel's time is that of all its launches, and of the host work that KTT counts with them.
std::optional<double> durationOf(const Json& entry)
{
    if (const auto total = numberIn(entry, "TotalDuration"))
        return total;
    std::optional<double> sum;
    for (const Json& launch : entry.value("ComputationResults", Json::array()))
        sum = sum.value_or(numberIn(entry, "ExtraDuration").value_or(0)) + launch.at("Duration").get<double>();
    return sum;
}

void readResult(const Json& entry, double scale, ImportedRun& imported)
{
    ImportedResult result;
    const bool isFirst = imported.parameterOrder.empty();
    for (const Json& pair : entry.at("Configuration")) {
        const auto name = pair.at("Name").get<std::string>();
        result.set(name, pair.at("Value"));
        if (isFirst)
            imported.parameterOrder.push_back(name);
    }
    result.buildMs = numberIn(entry, "CompilationOverhead").value_or(0) * scale;
    result.checkMs = numberIn(entry, "ValidationOverhead").value_or(0) * scale;
    if (const auto duration = durationOf(entry))
        result.timesMs = {*duration * scale};

    const auto status = entry.at("Status").get<std::string>();
    if (status == "ValidationFailed")
        result.fail(Status::Wrong, status);
    else if (status == "CompilationFailed")
        result.fail(Status::BuildError, status);
    else if (status != "Ok")
        result.fail(Status::LaunchError, status);
    imported.add(result);
}

} // namespace

JournalContent readKtt(const PeerFile& file)
{
    JournalContent content;
    DeviceInfo device;
    double scale = 0;
    file.read("Metadata", [&](const Json& metadata) {
        device.name = metadata.value("Device", "");
        device.platform = metadata.value("Platform", "");
        if (metadata.contains("TimeUnit"))
            scale = millisecondsPer(metadata["TimeUnit"].get<std::string>());
    });
    if (scale == 0) {
        scale = 1;
        content.warnings.push_back(file.path() + ": it gives no Metadata.TimeUnit, so times are taken as milliseconds");
    }

    std::map<std::string, ImportedRun> kernels;
    file.readEach(
        "Results", [&](const Json& entry) { readResult(entry, scale, kernels[entry.value("KernelName", "kernel")]); },
        content.warnings);
    for (auto& [kernel, imported] : kernels) {
        imported.info.key = imported.info.kernel = kernel;
        imported.info.device = device;
        content.runs.push_back(std::move(imported).finish("KTT"));
    }
    return content;
}

} // namespace ndtune
