#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/peerformats.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace ndtune {

namespace {

/// A strategy as ACL's GEMM tuner knows it. A problem takes part by using the same names.
struct Strategy {
    std::string_view setting;
    std::string_view selection;
    std::string_view file;
    std::string_view counts;
    std::string_view flags;
};

constexpr std::array<Strategy, 3> strategies{{
    {"native", "Native", "gemm_config_native.json", "m0 n0 k0", ""},
    {"reshaped_rhs_only", "ReshapedOnlyRHS", "gemm_config_reshapedonlyrhs.json", "m0 n0 k0 h0",
     "interleave_rhs transpose_rhs export_to_cl_image_rhs"},
    {"reshaped", "Reshaped", "gemm_config_reshaped.json", "m0 n0 k0 v0 h0",
     "interleave_lhs interleave_rhs transpose_rhs export_to_cl_image_rhs"},
}};

struct Timing {
    std::string config;
    double reshapeMs = 0;
    double kernelMs = 0;

    double totalMs() const { return reshapeMs + kernelMs; }
};

/// The best timing of each config, for each strategy.
using ShapeTimings = std::array<std::map<std::string, Timing>, strategies.size()>;

std::optional<std::string> shapeOf(const Values& sizes)
{
    std::vector<std::string> parts;
    for (const char* name : {"M", "N", "K", "B", "precision"}) {
        const auto found = sizes.find(name);
        if (found == sizes.end())
            return std::nullopt;
        parts.push_back(toString(found->second));
    }
    return join(parts, ",");
}

/// Parameters and settings together, since a problem may make the strategy or a flag either.
std::optional<Value> lookUp(const Run& run, const Trial& trial, std::string_view name)
{
    for (const Values* values : {&trial.configuration.parameters, &run.info.sizes}) {
        if (const auto found = values->find(name); found != values->end())
            return found->second;
    }
    return std::nullopt;
}

std::optional<std::string> configOf(const Run& run, const Trial& trial, const Strategy& strategy)
{
    std::vector<std::string> parts;
    for (const bool isFlag : {false, true}) {
        for (const auto name : split(isFlag ? strategy.flags : strategy.counts, " ")) {
            if (name.empty())
                continue;
            const auto value = lookUp(run, trial, name);
            if (!value)
                return std::nullopt;
            parts.push_back(!isFlag ? toString(*value) : toNumber(*value) == 0 ? "False" : "True");
        }
    }
    return join(parts, ",");
}

/// The means of the last stage, which multiplies, and of all before it.
Timing timingOf(const Trial& trial, std::string config)
{
    const bool onlyWarmUps =
        std::ranges::all_of(trial.samples, [](const Sample& s) { return s.phase == Phase::WarmUp; });
    double reshapeMs = 0;
    for (const Sample& sample : trial.samples) {
        if (!sample.stageMs.empty() && (onlyWarmUps || sample.phase != Phase::WarmUp))
            reshapeMs = std::accumulate(sample.stageMs.begin(), sample.stageMs.end() - 1, reshapeMs);
    }
    reshapeMs /= static_cast<double>(trial.timesMs().size());
    return {std::move(config), reshapeMs, meanMs(trial) - reshapeMs};
}

/// False where the run has nothing for these files.
bool collect(const Run& run, std::map<std::string, ShapeTimings>& shapes)
{
    const auto shape = shapeOf(run.info.sizes);
    bool any = false;
    for (const Trial& trial : run.trials()) {
        const auto word = toString(lookUp(run, trial, "strategy").value_or(Value()));
        const auto* strategy = std::ranges::find(strategies, word, &Strategy::setting);
        if (!shape || trial.status != Status::Ok || strategy == strategies.end())
            continue;
        // One stage that was tuned alone tells nothing of the total.
        const auto config = configOf(run, trial, *strategy);
        if (!config || (word != "native" && trial.samples.front().stageMs.size() < 2))
            continue;
        const Timing timing = timingOf(trial, *config);
        auto& timings = shapes[*shape].at(static_cast<std::size_t>(strategy - strategies.data()));
        Timing& kept = timings.try_emplace(*config, timing).first->second;
        if (timing.totalMs() < kept.totalMs())
            kept = timing;
        any = true;
    }
    return any;
}

std::vector<Timing> fastest(const std::map<std::string, Timing>& byConfig, double toleranceMs)
{
    std::vector<Timing> timings;
    for (const auto& [config, timing] : byConfig)
        timings.push_back(timing);
    std::ranges::stable_sort(timings, {}, &Timing::totalMs);
    while (timings.size() > 1 && timings.back().totalMs() - timings.front().totalMs() >= toleranceMs)
        timings.pop_back();
    return timings;
}

} // namespace

std::map<std::string, std::string> gemmTunerFiles(const std::vector<const Run*>& runs, double toleranceMs,
                                                  std::vector<std::string>& notes)
{
    std::map<std::string, ShapeTimings> shapes;
    for (const Run* run : runs) {
        if (run->info.device.name != runs.front()->info.device.name)
            throw InputError("the GEMM tuner's files describe one device, and these runs are from several; choose one "
                             "with --device");
        if (!collect(*run, shapes))
            notes.push_back(run->info.key + " is left out: it holds no timing of a whole GEMM");
    }
    if (shapes.empty()) {
        throw InputError(
            "there is no timing of a whole GEMM to export: that takes the sizes M, N, K and B, a precision, "
            "a strategy and its parameters, as 'ndtune tune gemm' records them");
    }

    std::map<std::string, std::vector<std::string>> members;
    for (const auto& [shape, byStrategy] : shapes) {
        const std::string key = dumpJson(shape) + ": ";
        std::vector<std::pair<double, std::string_view>> totals;
        for (std::size_t index = 0; index < strategies.size(); ++index) {
            const auto timings = fastest(byStrategy.at(index), toleranceMs);
            if (timings.empty())
                continue;
            Json list = Json::array();
            for (const Timing& timing : timings) {
                list.push_back({{"GEMMConfig", timing.config},
                                {"OpenCL_Timer_ms_reshape", formatText("{:.6f}", timing.reshapeMs)},
                                {"OpenCL_Timer_ms_kernel", formatText("{:.6f}", timing.kernelMs)}});
            }
            members[std::string(strategies.at(index).file)].push_back(key + dumpJson(list));
            totals.emplace_back(timings.front().totalMs(), strategies.at(index).selection);
        }
        members["gemm_type_selection.json"].push_back(key + dumpJson(std::ranges::min(totals).second));
    }
    std::map<std::string, std::string> files;
    for (const auto& [name, list] : members)
        files[name] = "{" + join(list, ", ") + "}\n";
    return files;
}

} // namespace ndtune
