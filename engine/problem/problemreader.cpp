#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/content.h"
#include "engine/problem/doubts.h"
#include "engine/problem/plan.h"
#include "engine/problem/reading.h"
#include "engine/problem/rewrittenstages.h"
#include "engine/space/space.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ndtune {

namespace {

constexpr std::uint64_t maxProblemBytes = 4 << 20;

std::string listOf(const std::vector<Value>& values)
{
    std::vector<std::string> texts;
    for (const Value& value : values)
        texts.push_back(toString(value));
    return join(texts, ", ");
}

/// TOML gives a key to the table above it, where a misplaced `constraints` would pass for a parameter and rule out
/// nothing.
void checkPlacing(const Node& root)
{
    constexpr std::array topKeys{"constraints", "config_id", "description", "options", "include_dirs"};
    const auto isSentence = [](const Node& item) { return item.isText() && !isIdentifier(item.text()); };
    for (const std::string_view table : {"sizes", "variants", "parameters"}) {
        for (const Node& node : root.entriesOf(table)) {
            // A list of options to choose from is a fair variant or parameter.
            const bool isChoice = node.key == "options" && (table == "variants" || node.children.size() > 1);
            if (std::ranges::count(topKeys, node.key) > 0 && !isChoice &&
                (table != "sizes" || node.kind == Node::Kind::List || node.key == "config_id") &&
                std::ranges::any_of(node.itemsOrSelf(), isSentence))
                node.fail(formatText("{} stands below [{}], and so is part of it; move it above the first table",
                                     inQuotes(node.key), table));
        }
    }
}

void declare(const Node& node, const Expression& meaning, Names& names)
{
    if (!isIdentifier(node.key))
        node.fail(inQuotes(node.key) + " is not a name: use letters, digits and _");
    // The device's facts give way to the user's names, so that adding one breaks no file.
    const auto* fixed = std::ranges::find(slots::fixedNames, node.key);
    const bool isLaunchName = fixed < slots::fixedNames.begin() + slots::sliceNumber || node.key == "wbsm";
    if (isLaunchName || (names.contains(node.key) && fixed == slots::fixedNames.end()))
        node.fail("the name " + inQuotes(node.key) + " is taken");
    names[node.key] = meaning;
}

std::vector<Value> readChoices(const Node& node)
{
    std::vector<Value> values;
    std::set<Value> seen;
    for (const Node& item : node.itemsOrSelf()) {
        if (!std::isfinite(toNumber(item.scalar()).value_or(0)))
            item.fail(inQuotes(node.key) + " takes only finite numbers");
        if (seen.insert(item.scalar()).second)
            values.push_back(item.scalar());
    }
    if (values.empty() || values.size() > Space::maxAxisValues)
        node.fail(formatText("{} needs from 1 to {} values", inQuotes(node.key), Space::maxAxisValues));
    return values;
}

/// The choice that a setting spells, if any.
std::optional<Value> findChoice(const std::vector<Value>& choices, const std::string& setting)
{
    const auto number = toNumber(parseValue(setting));
    for (const Value& choice : choices) {
        if (toString(choice) == setting || (number && toNumber(choice) == number))
            return choice;
    }
    return std::nullopt;
}

void readSizesAndVariants(const Node& root, Names& names, Problem& problem)
{
    for (const Node& node : root.entriesOf("sizes")) {
        const Expression written = node.expression(names, slots::none);
        Value value = written.integer();
        if (const auto setting = problem.settings.find(node.key); setting != problem.settings.end())
            value = Expression::parse(setting->second, {}, {"--set " + node.key}).integer();
        declare(node, Expression::constant(value), names);
        problem.sizeNames.push_back(node.key);
        problem.sizes[node.key] = value;
    }
    for (const Node& node : root.entriesOf("variants")) {
        const auto& choices = problem.variants.emplace_back(Variant{node.key, readChoices(node)}).choices;
        const auto setting = problem.settings.find(node.key);
        const auto value = setting == problem.settings.end() ? choices.front() : findChoice(choices, setting->second);
        if (!value)
            throw InputError(
                formatText("{} is one of {}, not {}", node.key, listOf(choices), inQuotes(setting->second)));
        declare(node, Expression::constant(*value), names);
        problem.sizes[node.key] = *value;
    }
}

void readParameters(const Node& root, Names& names, Problem& problem)
{
    for (const Node& node : root.entriesOf("parameters")) {
        if (problem.parameters.size() == slots::maxParameters)
            node.fail(formatText("there are more than the limit of {} parameters", slots::maxParameters));
        const bool conditional = node.kind == Node::Kind::Table;
        if (conditional)
            node.allowKeys("values when");
        Parameter parameter{.name = node.key, .listed = readChoices(conditional ? node.at("values") : node)};
        parameter.values = parameter.listed;
        if (const auto setting = problem.settings.find(node.key); setting != problem.settings.end()) {
            parameter.values = {parameter.read(setting->second)};
            parameter.pinned = true;
        } else if (conditional && !node.expressionOf("when", names, slots::none).holds()) {
            parameter.values.resize(1);
        }
        declare(node, Expression::variable(slots::firstParameter + problem.parameters.size()), names);
        problem.parameters.push_back(std::move(parameter));
    }
}

/// Each buffer and stage is read with a copy of the names, so that their number multiplies its cost.
void checkNameCount(const Node& root)
{
    constexpr std::size_t maxNames = 5000;
    std::size_t count = 0;
    for (const char* table : {"sizes", "variants", "derived"}) {
        for (const Node& node : root.entriesOf(table)) {
            if (++count > maxNames)
                node.fail(
                    formatText("there are more than the limit of {} sizes, variants and derived values", maxNames));
        }
    }
}

void readRules(const Node& root, const Names& names, Problem& problem)
{
    for (const Node& node : root.itemsOf("constraints"))
        problem.constraints.push_back(node.expression(names, slots::configuration));
    const Slots known = slots::configuration & ~slots::parameters;
    for (const Node& node : root.itemsOf("requires")) {
        node.allowKeys("that extension message when");
        problem.requirements.push_back(
            {node.place, node.expressionOf("when", names, known), node.expressionOf("that", names, known),
             node.templateOf("extension", names, slots::none).expand(), node.templateOf("message", names, known)});
    }
    if (root.find("tune") != nullptr)
        problem.joint = root.wordOf("tune", {"joint", "stages"}) == "joint";
    problem.metric = readMetric(root, names);
}

void checkSettings(const Problem& problem)
{
    std::vector<std::string> known = problem.sizeNames;
    for (const auto& variant : problem.variants)
        known.push_back(variant.name);
    for (const auto& parameter : problem.parameters)
        known.push_back(parameter.name);
    for (const auto& [name, value] : problem.settings) {
        if (std::ranges::count(known, name) == 0)
            throw InputError(
                problem.path, 0,
                formatText("there is no setting {}; {}", inQuotes(name),
                           known.empty() ? "the problem has none" : "the settings are " + join(known, ", ")));
    }
}

/// A value that no compiler can be given would otherwise fail only when the search comes to it.
void checkMacroValues(const Node& root, const Problem& problem)
{
    for (std::size_t index = 0; index < problem.parameters.size(); ++index) {
        const Parameter& parameter = problem.parameters[index];
        const auto definesIt = [&](const StageSpec& stage) {
            return (stage.parameters & slots::only(slots::firstParameter + index)) != 0 &&
                   std::ranges::count(stage.defines, parameter.name, &Define::name) == 0;
        };
        if (std::ranges::none_of(problem.stages, definesIt))
            continue;
        const Place& place = root.at("parameters").at(parameter.name).place;
        for (const Value& value : parameter.values)
            macroOption(parameter.name, value, place);
    }
}

void nameConfigurations(const Node& root, const Names& names, Problem& problem)
{
    problem.configId = root.templateOf("config_id", names, slots::none).expand();
    if (problem.configId.empty()) {
        problem.configId = problem.stages.front().kernel.expand(problem.variables({}));
        for (const auto& name : problem.sizeNames)
            problem.configId += "_" + toString(problem.sizes.at(name));
        for (const auto& variant : problem.variants)
            problem.configId += "_" + toString(problem.sizes.at(variant.name));
    }
    // A variant that leaves one stage of a pipeline must not change that stage's key.
    const bool pipeline =
        root.at("stages").children.size() > 1 || root.at("stages").children[0].find("for_each") != nullptr;
    std::set<std::string> taken;
    for (StageSpec& stage : problem.stages) {
        if (stage.configId.empty())
            stage.configId = problem.configId + (pipeline ? "_" + stage.name : "");
        if (stage.configId.find_first_of(";\n\t") != std::string::npos || printable(stage.configId) != stage.configId)
            stage.place.fail("the config id " + inQuotes(stage.configId) +
                             " holds a semicolon or a control character, which a table cannot");
        if (!taken.insert(stage.configId).second)
            stage.place.fail("two stages have the config id " + inQuotes(stage.configId));
    }
}

Problem readProblem(const Node& root, const ProblemRequest& request, FileStore files)
{
    if (const Node* format = root.find("format");
        format != nullptr && format->expression({}, slots::none).count({}, 1) > Problem::formatVersion)
        format->fail(formatText("this is format {}, and this release of NDTune reads up to {}; please upgrade",
                                toString(format->value), Problem::formatVersion));
    root.allowKeys(
        "format description config_id sizes variants parameters derived defines constraints requires options "
        "include_dirs tune metric buffers images samplers stages doubts");
    checkPlacing(root);
    checkNameCount(root);

    Problem problem{
        .path = request.path, .settings = request.settings, .inputs = request.inputs, .files = std::move(files)};
    if (const Node* description = root.find("description"))
        problem.description = description->text();

    Names names;
    for (std::size_t slot = 0; slot < slots::firstParameter; ++slot)
        names[slots::fixedNames[slot]] = Expression::variable(slot);
    readSizesAndVariants(root, names, problem);
    readParameters(root, names, problem);
    checkSettings(problem);
    for (const Node& node : root.entriesOf("derived"))
        declare(node, node.expression(names, slots::all), names);
    readRules(root, names, problem);
    problem.checkRequirements(nullptr);
    readMemory(root, names, problem);
    for (const auto& [name, file] : problem.inputs)
        problem.requireMemory(name);
    readStages(root, names, problem);
    checkMacroValues(root, problem);
    nameConfigurations(root, names, problem);
    // A search reads them again. This refuses those that are malformed.
    for (const Doubt::Kind kind : {Doubt::Kind::Work, Doubt::Kind::Local})
        standingDoubt(root, kind);
    return problem;
}

/// The settings with the sizes that the user's pictures imply.
std::map<std::string, std::string> settingsForPictures(const Problem& problem)
{
    auto settings = problem.settings;
    for (const auto& [name, path] : problem.inputs) {
        const std::size_t index = *problem.findMemory(name);
        const MemorySpec& memory = problem.memory[index];
        const auto shape = pictureShapeOf(memory.file);
        if (!shape || planMemory(problem, index, problem.variables({})).layout.empty())
            continue;
        const std::string width = memory.width ? memory.width.text() : "width";
        const std::string height = memory.height ? memory.height.text() : "height";
        if (std::ranges::count(problem.sizeNames, width) > 0)
            settings.try_emplace(width, std::to_string(shape->first));
        if (std::ranges::count(problem.sizeNames, height) > 0)
            settings.try_emplace(height, std::to_string(shape->second));
    }
    return settings;
}

/// Refuses a raw file of the wrong length before it is copied to a runner, where the length depends on no device.
void checkRawFiles(const Problem& problem)
{
    for (std::size_t index = 0; index < problem.memory.size(); ++index) {
        const MemorySpec& memory = problem.memory[index];
        Slots used = memory.type.slotsUsed();
        for (const auto* each : {&memory.when, &memory.count, &memory.width, &memory.height, &memory.depth,
                                 &memory.layers, &memory.offset, &memory.rowPitch})
            used |= each->slotsUsed();
        for (const InputFile* file : {&memory.file, &memory.reference}) {
            if (*file && used == slots::none && memory.when.holds() && !memory.parent)
                checkRawLength(*file, memory, planMemory(problem, index, problem.variables({})));
        }
    }
}

} // namespace

Value Parameter::read(const std::string& text) const
{
    if (const auto choice = findChoice(listed, text))
        return *choice;
    Value typed = parseValue(text);
    const auto isListedKind = [&] { return std::ranges::count(listed, typed.index(), &Value::index) > 0; };
    if (const auto* whole = std::get_if<std::int64_t>(&typed); whole != nullptr && !isListedKind())
        typed = static_cast<double>(*whole);
    if (!isListedKind() || !toNumber(typed))
        throw InputError(formatText("{} takes values like {}, not {}", name, listOf(listed), inQuotes(text)));
    return typed;
}

Problem loadProblem(const ProblemRequest& request, FileStore files)
{
    const std::string text = decodeText(*files.read(request.path, maxProblemBytes).bytes, request.path);
    if (trimmed(text).starts_with('{'))
        throw InputError(request.path, 0,
                         "is JSON, but no T1 problem; a table goes with --table, and a journal with --journal");
    const Node root = parseToml(text, request.path);
    Problem problem = readProblem(root, request, std::move(files));
    const auto settings = settingsForPictures(problem);
    if (settings != request.settings)
        problem = readProblem(root, {request.path, settings, request.inputs}, std::move(problem.files));
    checkRawFiles(problem);
    applyRewrittenKernels(problem);
    return problem;
}

} // namespace ndtune
