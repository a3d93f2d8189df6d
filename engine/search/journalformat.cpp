#include "engine/search/journalformat.h"

#include "engine/base/enumnames.h"
#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/json.h"
#include "engine/base/rewrittenjson.h"
#include "engine/base/text.h"
#include "engine/rewrite/rewriteoutcome.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::uint64_t journalVersion = 1;
constexpr const char* formatName = "ndtune-journal";
constexpr std::size_t maxStoredIndices = 1'000'000;
constexpr std::size_t maxWarnings = 20;
constexpr std::array<std::string_view, 5> phaseNames{"warm_up", "explore", "refine", "confirm", "manual"};

// Each structure lists its fields once, for writing and for reading.

template <typename Given, typename Wanted>
concept Is = std::same_as<std::remove_const_t<Given>, Wanted>;

void fields(Is<Configuration> auto& it, auto&& field)
{
    field("lws", it.lws);
    field("wbsm", it.wbsm);
    field("parameters", it.parameters);
}

void fields(Is<Measurement> auto& it, auto&& field)
{
    fields(it.configuration, field);
    field("phase", it.phase);
    field("status", it.outcome.status);
    field("ms", it.outcome.ms);
    field("stage_ms", it.outcome.stageMs);
    field("checked", it.outcome.checked);
    field("detail", it.outcome.detail);
    field("build_ms", it.outcome.buildMs);
    field("first_launch_ms", it.outcome.firstLaunchMs);
    field("transfer_ms", it.outcome.transferMs);
    field("check_ms", it.outcome.checkMs);
    field("at_seconds", it.atSeconds);
}

void fields(Is<StageLaunch> auto& it, auto&& field)
{
    field("key", it.key);
    field("gws", it.gws);
    field("lws", it.lws);
    field("source_hash", it.sourceHash);
    field("arguments_hash", it.argumentsHash);
}

void fields(Is<ExplainedSize::Figure> auto& it, auto&& field)
{
    field("name", it.name);
    field("label", it.label);
    field("value", it.value);
    field("unit", it.unit);
    field("modelled", it.modelled);
}

void fields(Is<ExplainedSize::Finding> auto& it, auto&& field)
{
    field("kind", it.kind);
    field("file", it.file);
    field("line", it.line);
    field("text", it.text);
}

void fields(Is<ExplainedSize> auto& it, auto&& field)
{
    fields(it.configuration, field);
    field("figures", it.figures);
    field("findings", it.findings);
}

void fields(Is<RewriteOutcome::Contribution> auto& it, auto&& field)
{
    field("kind", it.kind);
    field("step", it.step);
    field("speedup", it.speedup);
}

void fields(Is<RewriteOutcome::Refusal> auto& it, auto&& field)
{
    field("kind", it.kind);
    field("file", it.file);
    field("line", it.line);
    field("reason", it.reason);
}

void fields(Is<RewriteOutcome::Attempt> auto& it, auto&& field)
{
    field("recipe", it.recipe);
    field("lws", it.lws);
    field("ms", it.ms);
    field("failure", it.failure);
}

void fields(Is<RewriteOutcome> auto& it, auto&& field)
{
    field("winner", it.winner);
    field("gws", it.gws);
    field("patch", it.patch);
    field("terms", it.terms);
    field("depends_on_group", it.dependsOnGroup);
    field("contributions", it.contributions);
    field("speedup_of_size", it.speedupOfSize);
    field("largest_error", it.largestError);
    field("refusals", it.refusals);
    field("attempts", it.attempts);
}

void fields(Is<Result> auto& it, auto&& field)
{
    field("verdict", it.verdict);
    field("reason", it.reason);
    field("advice", it.advice);
    field("fixed_size", it.fixedSize);
    field("best", it.best);
    field("baseline", it.baseline);
    field("stages", it.stages);
    field("best_ms", it.bestMs);
    field("baseline_ms", it.baselineMs);
    field("best_worst_ms", it.bestWorstMs);
    field("baseline_worst_ms", it.baselineWorstMs);
    field("speedup", it.speedup);
    field("speedup_ci", it.speedupInterval);
    field("ties", it.ties);
    field("reference", it.reference);
    field("checks_not_made", it.checksNotMade);
    field("explanations", it.explanations);
    field("rewrite", it.rewrite);
    field("warnings", it.warnings);
    field("failure", it.failure);
    field("stopped", it.stopped);
    field("seconds", it.seconds);
}

void fields(Is<LaunchRules> auto& it, auto&& field)
{
    field("gws", it.gws);
    field("max_item_sizes", it.maxItemSizes);
    field("device_group_limit", it.deviceGroupLimit);
    field("kernel_group_limit", it.kernelGroupLimit);
    field("required_size", it.requiredSize);
    field("may_exceed_kernel_limit", it.mayExceedKernelLimit);
    field("non_uniform_groups", it.nonUniformGroups);
    field("padding", it.padding);
}

void fields(Is<Budget> auto& it, auto&& field)
{
    field("max_launches", it.maxLaunches);
    field("max_configs", it.maxConfigs);
    field("max_seconds", it.maxSeconds);
}

void fields(Is<Exclusion> auto& it, auto&& field)
{
    field("reason", it.reason);
    field("count", it.count);
    field("example", it.example);
}

void fields(Is<Axis> auto& it, auto&& field)
{
    field("name", it.name);
    field("values", it.values);
}

void fields(Is<RunInfo> auto& it, auto&& field)
{
    field("key", it.key);
    field("kernel", it.kernel);
    field("stages", it.stages);
    field("lead_key", it.leadKey);
    field("target", it.target.target);
    field("settings", it.target.settings);
    field("inputs", it.target.inputs);
    field("sizes", it.sizes);
    field("device", it.device);
    field("kernel_info", it.kernelInfo);
    field("rules", it.rules);
    field("source_hash", it.sourceHash);
    field("arguments_hash", it.argumentsHash);
    field("setup_hash", it.setupHash);
    field("metric_unit", it.metric.unit);
    field("metric_work", it.metric.work);
    field("mode", it.mode);
    fields(it.budget, field);
    field("seed", it.seed);
    field("cold_caches", it.coldCaches);
    field("baseline", it.baseline);
    field("origin", it.origin);
    field("exclusions", it.exclusions);
}

template <typename Type>
concept Structure = requires(Type& it) { fields(it, [](const char*, auto&) {}); };
template <typename Type>
concept List = std::same_as<Type, std::vector<typename Type::value_type>>;
template <typename Type>
concept Optional = std::same_as<Type, std::optional<typename Type::value_type>>;
template <typename Type, typename... Others>
concept OneOf = (std::same_as<Type, Others> || ...);

template <typename Type>
Json written(const Type& value, Json json = Json::object())
{
    if constexpr (OneOf<Type, Value, Values, DeviceInfo, KernelInfo, RewrittenKernel>) {
        return toJson(value);
    } else if constexpr (OneOf<Type, Status, Verdict, Reason, Reference, Mode>) {
        return toString(value);
    } else if constexpr (OneOf<Type, Phase>) {
        return std::string(phaseNames.at(static_cast<std::size_t>(value)));
    } else if constexpr (OneOf<Type, RewriteKind>) {
        return std::string(rewriteKindNames.at(static_cast<std::size_t>(value)));
    } else if constexpr (OneOf<Type, double>) {
        return std::isfinite(value) ? value : 0;
    } else if constexpr (Optional<Type> || OneOf<Type, std::shared_ptr<const RewriteOutcome>>) {
        return value ? written(*value) : Json();
    } else if constexpr (List<Type>) {
        json = Json::array();
        for (const auto& item : value)
            json.push_back(written(item));
        return json;
    } else if constexpr (Structure<Type>) {
        fields(value, [&json](const char* name, const auto& member) { json[name] = written(member); });
        return json;
    } else {
        return value;
    }
}

template <typename Named>
Named known(const std::optional<Named>& value, const Json& json)
{
    if (!value)
        throw InputError("unknown word " + inQuotes(dumpJson(json)));
    return *value;
}

std::optional<Phase> parsePhase(std::string_view text)
{
    return valueNamed<Phase>(phaseNames, text);
}

/// Fields that are absent keep their defaults, and unknown ones are passed over.
template <typename Type>
void read(const Json& json, Type& value)
{
    if constexpr (OneOf<Type, Value>) {
        value = valueFromJson(json);
    } else if constexpr (OneOf<Type, Values>) {
        value = valuesFromJson(json);
    } else if constexpr (OneOf<Type, Size3>) {
        value = sizeFromJson(json);
    } else if constexpr (OneOf<Type, DeviceInfo>) {
        value = deviceFromJson(json);
    } else if constexpr (OneOf<Type, KernelInfo>) {
        value = kernelFromJson(json);
    } else if constexpr (OneOf<Type, Status>) {
        value = known(parseStatus(json.get<std::string>()), json);
    } else if constexpr (OneOf<Type, Verdict>) {
        value = known(parseVerdict(json.get<std::string>()), json);
    } else if constexpr (OneOf<Type, Reason>) {
        value = known(parseReason(json.get<std::string>()), json);
    } else if constexpr (OneOf<Type, Reference>) {
        value = known(parseReference(json.get<std::string>()), json);
    } else if constexpr (OneOf<Type, Mode>) {
        value = known(parseMode(json.get<std::string>()), json);
    } else if constexpr (OneOf<Type, Phase>) {
        value = known(parsePhase(json.get<std::string>()), json);
    } else if constexpr (OneOf<Type, RewriteKind>) {
        value = known(valueNamed<RewriteKind>(rewriteKindNames, json.get<std::string>()), json);
    } else if constexpr (OneOf<Type, RewrittenKernel>) {
        value = rewrittenKernelFromJson(json);
    } else if constexpr (OneOf<Type, std::shared_ptr<const RewriteOutcome>>) {
        std::optional<RewriteOutcome> outcome;
        read(json, outcome);
        value = outcome ? std::make_shared<const RewriteOutcome>(std::move(*outcome)) : nullptr;
    } else if constexpr (Optional<Type>) {
        value.reset();
        if (!json.is_null())
            read(json, value.emplace());
    } else if constexpr (List<Type>) {
        for (const Json& item : json.get_ref<const Json::array_t&>())
            read(item, value.emplace_back());
    } else if constexpr (Structure<Type>) {
        fields(value, [&json](const char* name, auto& member) {
            if (json.contains(name))
                read(json.at(name), member);
        });
    } else {
        json.get_to(value);
    }
}

Json opening(const char* type, std::uint64_t run)
{
    Json json;
    json["type"] = type;
    json["run"] = run;
    return json;
}

std::shared_ptr<const Space> readSpace(const Json& json)
{
    std::vector<Axis> axes;
    std::vector<Space::Index> indices;
    read(json.at("axes"), axes);
    for (const Json& index : json.at("points")) {
        if (axes.empty() || index.get<std::size_t>() >= axes[indices.size() % axes.size()].values.size())
            throw InputError("a point lies outside the space's axes");
        indices.push_back(index.get<Space::Index>());
    }
    if (!axes.empty() && indices.size() % axes.size() != 0)
        throw InputError("the space's last point lacks some of its axes");
    return std::make_shared<const Space>(std::move(axes), std::move(indices));
}

void checkHeader(std::string_view line, const std::string& path, std::size_t number)
{
    Json json;
    try {
        json = parseJson(line, path, number);
    } catch (const InputError&) {
        // Said better below.
    }
    if (!json.is_object() || json["format"] != formatName || !json["version"].is_number_unsigned())
        throw InputError(path, number, "not an NDTune journal");
    if (const auto version = json["version"].get<std::uint64_t>(); version > journalVersion)
        throw InputError(path, number,
                         formatText("this journal has version {}, and this NDTune reads up to {}: update NDTune",
                                    version, journalVersion));
}

void readLine(const Json& json, ParsedJournal& journal)
{
    const auto type = json.at("type").get<std::string>();
    const auto number = json.at("run").get<std::uint64_t>();
    journal.nextNumber = std::max(journal.nextNumber, number + 1);
    if (type == "run") {
        JournalledRun started;
        read(json, started.run.info);
        if (json.contains("space"))
            started.run.info.space = readSpace(json.at("space"));
        journal.content.runs.push_back(std::move(started));
        journal.numbers.push_back(number);
        return;
    }
    const auto place = std::find(journal.numbers.rbegin(), journal.numbers.rend(), number);
    if (place == journal.numbers.rend())
        throw InputError(formatText("the start of run {} is missing", number));
    auto& [run, measurements] = journal.content.runs[static_cast<std::size_t>(journal.numbers.rend() - place) - 1];
    if (type == "launch") {
        Measurement measurement;
        read(json.at("lws"), measurement.configuration.lws);
        read(json, measurement);
        run.add(measurement);
        measurements.push_back(std::move(measurement));
    } else if (type == "result") {
        Result result;
        read(json, result);
        run.result = std::move(result);
    } else if (type == "resume") {
        read(json, run.info.budget);
        run.result.reset();
    }
}

/// A space that was too large to store is shown as far as it was tried.
void standInForSpace(Run& run)
{
    std::vector<Configuration> tried;
    for (const Trial& trial : run.trials()) {
        if (!trial.configuration.parameters.empty())
            tried.push_back(trial.configuration);
    }
    try {
        run.info.space = std::make_shared<const Space>(Space::of(tried));
    } catch (const InputError&) {
        // Trials with different parameters share no space, and can still be listed.
    }
}

} // namespace

std::string journalHeaderLine()
{
    return formatText("{{\"format\":\"{}\",\"version\":{}}}\n", formatName, journalVersion);
}

std::string journalRunLine(std::uint64_t run, const RunInfo& info)
{
    Json json = written(info, opening("run", run));
    if (const Space& space = *info.space; space.size() * space.axes().size() <= maxStoredIndices) {
        json["space"]["axes"] = written(space.axes());
        Json& points = json["space"]["points"] = Json::array();
        for (std::size_t point = 0; point < space.size(); ++point) {
            for (const std::uint64_t index : space.indices(point))
                points.push_back(index);
        }
    }
    return dumpJson(json) + "\n";
}

std::string journalResumeLine(std::uint64_t run, const Budget& budget)
{
    return dumpJson(written(budget, opening("resume", run))) + "\n";
}

std::string journalLaunchLine(std::uint64_t run, const Measurement& measurement)
{
    // These are most of a journal, so they leave out what is zero or empty.
    Json json = opening("launch", run);
    fields(measurement, [&json]<typename Type>(const char* name, const Type& member) {
        if (OneOf<Type, Size3, Status, Phase> || member != Type{})
            json[name] = written(member);
    });
    return dumpJson(json) + "\n";
}

std::string journalResultLine(std::uint64_t run, const Result& result)
{
    return dumpJson(written(result, opening("result", run))) + "\n";
}

ParsedJournal parseJournal(std::string_view text, const std::string& path)
{
    ParsedJournal journal;
    const auto lines = splitLines(text);
    bool headed = false;
    std::size_t dropped = 0;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const auto line = lines[index];
        if (trimmed(line).empty())
            continue;
        if (!headed || line.starts_with("{\"format\"")) {
            checkHeader(line, path, index + 1);
            headed = true;
            continue;
        }
        std::string cause;
        try {
            readLine(parseJson(line, path, index + 1), journal);
            continue;
        } catch (const InputError& error) {
            cause = error.cause();
        } catch (const Json::exception&) {
            cause = "a field is missing, of the wrong type or out of range";
        }
        if (line.data() + line.size() == text.data() + text.size()) {
            journal.tornBytes = line.size();
            cause = "it was cut short";
        }
        if (++dropped <= maxWarnings)
            journal.content.warnings.push_back(formatText("{}:{}: dropped this line: {}", path, index + 1, cause));
    }
    if (!headed)
        throw InputError(path, 0, "not an NDTune journal: the file is empty");
    if (dropped > maxWarnings)
        journal.content.warnings.push_back(formatText("{}: dropped {} more lines", path, dropped - maxWarnings));
    for (auto& each : journal.content.runs) {
        if (each.run.info.space->size() == 0)
            standInForSpace(each.run);
    }
    return journal;
}

} // namespace ndtune
