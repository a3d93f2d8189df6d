#include "engine/cli/explainreport.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Averages of equal counts come out exact.
double withoutNoise(double value)
{
    return std::abs(value) >= 1 ? std::round(value * 1e4) / 1e4 : std::round(value * 1e9) / 1e9;
}

Json accessJson(const ExplainedAccess& access)
{
    const MemorySpace space = access.space == MemorySpace::Constant ? MemorySpace::Global : access.space;
    const auto counted = [&](double value) {
        return access.sectorsPerRequest > 0 ? Json(withoutNoise(value)) : Json();
    };
    Json json{{"buffer", access.buffer},
              {"line", access.place.line},
              {"kind", access.kind == AccessKind::Load ? "load" : "store"},
              {"space", toString(space)},
              {"atomic", access.kind == AccessKind::Atomic},
              {"bytes", access.bytes},
              {"per_item", withoutNoise(access.perItem)},
              {"step_bytes", access.step ? Json(*access.step) : Json()},
              {"reuse", counted(access.reuse)}};
    if (space == MemorySpace::Global) {
        json["sectors_per_request"] = counted(access.sectorsPerRequest);
        json["used_share"] = counted(access.usedShare);
    } else if (space == MemorySpace::Local) {
        json["bank_ways"] = counted(access.bankWays);
        json["least_bank_ways"] = counted(access.leastBankWays);
    }
    return json;
}

Json kernelFindingJson(const KernelFinding& finding)
{
    Json json{{"kind", toString(finding.kind)},
              {"line", finding.place.line},
              {"text", finding.text},
              {"modelled_gain", withoutNoise(finding.gain)}};
    if (!finding.rewrite.empty())
        json["rewrite"] = finding.rewrite;
    if (finding.lws)
        json["lws"] = *finding.lws;
    return json;
}

Json explainedSizeJson(const ExplainedKernel::Size& size)
{
    const Explanation& explanation = size.explanation;
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json json{{"lws", explanation.lws},
              {"modelled_lws", explanation.shape.lws},
              {"gws", explanation.shape.gws},
              {"role", std::array{"baseline", "winner", "asked"}.at(static_cast<std::size_t>(size.role))},
              {"parameters", toJson(size.parameters)},
              {"accesses", Json::array()},
              {"hazards", Json::array()},
              {"findings", Json::array()},
              {"figures", Json::object()},
              {"occupancy_limit", toString(explanation.shape.limit)},
              {"bytes", std::round(explanation.roofline.bytes)},
              {"flops", std::round(explanation.roofline.flops)},
              {"traced", explanation.isTraced},
              {"limitation", textOrNull(explanation.limitation)},
              {"not_timed", textOrNull(size.whyNotTimed)},
              {"unexplained", size.unexplained ? Json(size.unexplained->text) : Json()}};
    for (const ExplainedAccess& access : explanation.accesses) {
        if (access.space != MemorySpace::Private)
            json["accesses"].push_back(accessJson(access));
    }
    for (const Hazard& hazard : explanation.hazards)
        json["hazards"].push_back({{"kind", toString(hazard.kind)},
                                   {"line", hazard.place.line},
                                   {"buffer", textOrNull(hazard.buffer)},
                                   {"text", toString(hazard)}});
    for (const KernelFinding& finding : explanation.findings)
        json["findings"].push_back(kernelFindingJson(finding));
    for (const Figure& figure : explanation.figures())
        json["figures"][figure.name] = withoutNoise(figure.value);
    return json;
}

Json modelJson(const DeviceModel& device)
{
    Json json{{"kind", std::array{"gpu", "cpu", "generic_gpu"}.at(static_cast<std::size_t>(device.kind))},
              {"lanes", device.warp.lanes},
              {"sector_bytes", device.warp.sectorBytes}};
    if (device.hasMeasuredPeaks)
        json["peaks"] = {{"gb_per_s", device.peaks.gbPerSecond()},
                         {"gflop_per_s", device.peaks.gflops},
                         {"double_gflop_per_s", device.peaks.doubleGflops},
                         {"launch_ms", device.peaks.launchMs},
                         {"group_ms", device.peaks.groupMs}};
    return json;
}

} // namespace

Json explanationsJson(const Result& result)
{
    Json all = Json::array();
    for (const ExplainedSize& size : result.explanations) {
        Json json{{"lws", size.configuration.lws},
                  {"parameters", toJson(size.configuration.parameters)},
                  {"figures", Json::object()},
                  {"findings", Json::array()}};
        for (const Figure& figure : size.figures)
            json["figures"][figure.name] = withoutNoise(figure.value);
        for (const ExplainedSize::Finding& finding : size.findings)
            json["findings"].push_back({{"kind", finding.kind}, {"line", finding.line}, {"text", finding.text}});
        all.push_back(std::move(json));
    }
    return all;
}

Json explainJson(const std::vector<ExplainedKernel>& kernels)
{
    Json all = Json::array();
    for (const ExplainedKernel& kernel : kernels) {
        Json json{{"key", kernel.key},
                  {"kernel", kernel.kernel},
                  {"depends_on_group", kernel.dependsOnGroup ? Json(*kernel.dependsOnGroup) : Json()},
                  {"model", modelJson(kernel.sizes.front().explanation.device)},
                  {"sizes", Json::array()}};
        const bool wasAsked = kernel.sizes.back().role == ExplainedKernel::Role::Asked;
        for (const ExplainedKernel::Size& size : kernel.sizes) {
            if (wasAsked && size.role == ExplainedKernel::Role::Baseline)
                json["baseline"] = explainedSizeJson(size);
            else
                json["sizes"].push_back(explainedSizeJson(size));
        }
        all.push_back(std::move(json));
    }
    return {{"kernels", std::move(all)}};
}

} // namespace ndtune
