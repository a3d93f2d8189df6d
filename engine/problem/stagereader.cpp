#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/names.h"
#include "engine/base/text.h"
#include "engine/problem/includes.h"
#include "engine/problem/reading.h"

#include <algorithm>
#include <map>
#include <set>

namespace ndtune {

namespace {

constexpr std::uint64_t defaultMaxRepeats = 10'000;

std::vector<Expression> readSizes(const Node* node, const Names& names, Slots allowed)
{
    std::vector<Expression> sizes;
    if (node == nullptr)
        return sizes;
    for (const Node& item : node->itemsOrSelf())
        sizes.push_back(item.expression(names, allowed));
    if (sizes.empty() || sizes.size() > 3)
        node->fail(inQuotes(node->key) + " needs one to three dimensions");
    return sizes;
}

/// What makes neighbouring stages one loop body.
std::string loopSignature(const Node& stage)
{
    std::string signature;
    for (const Node& range : stage.entriesOf("for_each")) {
        signature += range.key;
        for (const Node& bound : range.items())
            signature += " " + toString(bound.scalar());
    }
    return signature;
}

class StageReader {
public:
    StageReader(const Node& root, Problem& problem) : m_root(root), m_problem(problem) {}

    void read(const Node& node, const Turn& turn)
    {
        node.allowKeys("source binary il kernel name config_id global offset args local default_local pad non_uniform "
                       "max_local tune options defines parameters slices until_zero max_repeats metric when for_each");
        StageSpec stage{.place = node.place};
        if (!readCondition(node, turn.names, stage.when))
            return;
        if (m_problem.stages.size() >= Problem::maxItems)
            node.fail(formatText("there are more than the limit of {} stages", Problem::maxItems));
        readOptions(node, turn.names, stage);
        readProgram(node, turn.names, stage);
        readParameters(node, stage);
        readLaunch(node, turn.names, stage);
        readName(node, turn, stage);
        stage.argumentsHash = hashOfArguments(m_problem, stage);
        // An edit to a header that a macro names must make a row stale too.
        if (stage.program.content.hash != m_programHash)
            stage.argumentsHash = contentHash(stage.argumentsHash + stage.program.content.hash);
        m_problem.stages.push_back(std::move(stage));
    }

private:
    void readOptions(const Node& node, const Names& names, StageSpec& stage) const
    {
        for (const Node* owner : {&m_root, &node}) {
            if (const Node* options = owner->find("options")) {
                for (const Node& option : options->itemsOrSelf())
                    stage.options.push_back(option.textTemplate(names, slots::configuration));
            }
            std::set<std::string_view> replaced;
            for (const Node& define : owner->entriesOf("defines"))
                replaced.insert(define.key);
            std::erase_if(stage.defines, [&](const Define& earlier) { return replaced.contains(earlier.name); });
            for (const Node& define : owner->entriesOf("defines")) {
                if (!isIdentifier(define.key))
                    define.fail(inQuotes(define.key) + " cannot name a macro");

                stage.defines.push_back({define.key, define.expression(names, slots::configuration)});
            }
        }
    }

    std::vector<std::string> includeFolders(const Names& names, const std::string& options) const
    {
        std::vector<std::string> folders;
        for (const Node& folder : m_root.itemsOf("include_dirs"))
            folders.push_back(pathBeside(m_problem.path, folder.textTemplate(names, slots::none).expand()));
        for (const std::string& folder : includeFoldersIn(options))
            folders.push_back(pathBeside(m_problem.path, folder));
        return folders;
    }

    /// A macro that follows a parameter is left to the driver, since the text must do for all its values.
    void followIncludesByMacro(const std::string& identity, const std::vector<std::string>& folders, StageSpec& stage)
    {
        std::string options;
        for (const TextTemplate& each : stage.options)
            options += each.slotsUsed() == slots::none ? " " + each.expand() : "";
        for (const auto& [name, value] : stage.defines)
            options += value.slotsUsed() == slots::none ? " -D" + name + "=" + toString(value.value()) : "";
        const std::string key = identity + "\n\n" + options;
        if (!m_expanded.files().contains(key))
            m_expanded.add(key, expandIncludesByMacro(stage.program.path, pathBeside(m_problem.path, ""), folders,
                                                      m_problem.files, options));
        stage.program.content = m_expanded.files().at(key);
    }

    void readProgram(const Node& node, const Names& names, StageSpec& stage)
    {
        const Node* binary = node.find("binary");
        const Node* il = node.find("il");
        if ((binary != nullptr) + (il != nullptr) + (node.find("source") != nullptr) > 1)
            node.fail("a stage takes only one of source, binary and il");
        if (binary != nullptr || il != nullptr) {
            const InputFile file = readNamedFile(binary != nullptr ? *binary : *il, names, m_problem, maxInputBytes);
            stage.program = {binary != nullptr ? ProgramSpec::Kind::Binary : ProgramSpec::Kind::Il, file.path,
                             file.content};
            m_programHash = file.content.hash;
        } else {
            const std::string path = readNamedFile(node.at("source"), names, m_problem, maxSourceBytes).path;
            std::string options;
            for (const TextTemplate& each : stage.options)
                options += " " + each.expand(m_problem.variables({}));
            const auto folders = includeFolders(names, options);
            const std::string identity = path + '\n' + join(folders, "\n");
            if (!m_expanded.files().contains(identity))
                m_expanded.add(identity, withoutWrapperMacro(expandIncludes(path, pathBeside(m_problem.path, ""),
                                                                            folders, m_problem.files),
                                                             options));
            stage.program = {ProgramSpec::Kind::Source, path, m_expanded.files().at(identity)};
            m_programHash = stage.program.content.hash;
            const auto [known, isNew] = m_hasIncludeByMacro.try_emplace(identity);
            if (isNew)
                known->second = hasIncludeByMacro(*stage.program.content.bytes);
            if (known->second)
                followIncludesByMacro(identity, folders, stage);
        }
        stage.kernel = node.at("kernel").textTemplate(names, slots::configuration);
    }

    void readParameters(const Node& node, StageSpec& stage) const
    {
        std::string build;
        stage.parameters = stage.kernel.slotsUsed();
        for (const TextTemplate& options : stage.options) {
            build += " " + (options.slotsUsed() == slots::none ? options.expand() : options.text());
            stage.parameters |= options.slotsUsed();
        }
        for (const auto& [name, value] : stage.defines) {
            build += " -D" + name + "=" + (value.slotsUsed() == slots::none ? toString(value.value()) : value.text());
            stage.parameters |= value.slotsUsed();
        }
        stage.parameters &= slots::parameters;
        stage.sourceHash = contentHash(m_programHash + build);

        const auto& parameters = m_problem.parameters;
        const std::string& source = *stage.program.content.bytes;
        for (const Node& listed : node.itemsOf("parameters")) {
            const auto found = std::ranges::find(parameters, listed.text(), &Parameter::name);
            if (found == parameters.end())
                listed.fail("there is no parameter " + inQuotes(listed.text()));
            stage.parameters |=
                slots::only(slots::firstParameter + static_cast<std::size_t>(found - parameters.begin()));
        }
        if (node.find("parameters") != nullptr || stage.program.kind != ProgramSpec::Kind::Source)
            return;
        // Token pasting can spell a name that the source never writes out, and so can an include by macro.
        const bool opaque = source.find("##") != std::string::npos || source.find("#include") != std::string::npos;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            if (opaque || mentionsName(source, parameters[index].name) || mentionsName(build, parameters[index].name))
                stage.parameters |= slots::only(slots::firstParameter + index);
        }
    }

    void readLaunch(const Node& node, const Names& names, StageSpec& stage) const
    {
        stage.global = readSizes(&node.at("global"), names, slots::configuration | slots::slice);
        stage.offset = readSizes(node.find("offset"), names, slots::configuration | slots::slice);
        stage.local = readSizes(node.find("local"), names, slots::configuration);
        stage.defaultLocal = readSizes(node.find("default_local"), names, slots::configuration);
        const auto maxLocal = readSizes(node.find("max_local"), names, slots::none);
        for (std::size_t axis = 0; axis < maxLocal.size(); ++axis)
            stage.maxLocal[axis] = maxLocal[axis].count({}, 1);
        if (!stage.local.empty() && !stage.defaultLocal.empty())
            node.at("default_local")
                .fail("'local' fixes the size and 'default_local' starts a search, so give only one");
        for (const Node& entry : node.itemsOf("args")) {
            Expression when;
            if (entry.kind == Node::Kind::Table && !readCondition(entry, names, when))
                continue;
            stage.arguments.push_back(readArgument(entry, names, m_problem));
            stage.arguments.back().when = when;
        }
        stage.metric = readMetric(node, names);
        stage.pad = node.flagOr("pad", false);
        stage.tune = node.flagOr("tune", true);
        if (const Node* nonUniform = node.find("non_uniform"))
            stage.nonUniform = nonUniform->flag();
        stage.slices = node.expressionOf("slices", names, slots::configuration);
        if (const Node* flag = node.find("until_zero"))
            stage.untilZero = readMemoryName(*flag, names, m_problem);
        const Expression repeats = node.expressionOf("max_repeats", names, slots::none);
        stage.maxRepeats = repeats ? repeats.count({}, 1) : defaultMaxRepeats;
    }

    void readName(const Node& node, const Turn& turn, StageSpec& stage) const
    {
        const Node* given = node.find("name");
        const TextTemplate name = given != nullptr ? given->textTemplate(turn.names, slots::none) : stage.kernel;
        stage.name = name.expand(m_problem.variables({}));
        const auto brace = name.text().find('{');
        if (!turn.variable.empty() &&
            (brace == std::string::npos || !mentionsName(name.text().substr(brace), turn.variable)))
            stage.name += turn.suffix;
        if (given != nullptr && m_problem.findStage(stage.name))
            given->fail("two stages are called " + inQuotes(stage.name));
        // A kernel that runs twice needs a key for each time.
        const std::string stem = stage.name;
        for (int repeat = 2; m_problem.findStage(stage.name); ++repeat)
            stage.name = formatText("{}_{}", stem, repeat);
        stage.configId = node.templateOf("config_id", turn.names, slots::none).expand();
    }

    const Node& m_root;
    Problem& m_problem;
    FileStore m_expanded;
    std::map<std::string, bool> m_hasIncludeByMacro; ///< by the keys of `m_expanded`
    /// Of the present stage's program without the headers that macros name, as stored rows have it.
    std::string m_programHash;
};

} // namespace

void readStages(const Node& root, const Names& names, Problem& problem)
{
    StageReader reader(root, problem);
    const auto& nodes = root.at("stages").items();
    for (std::size_t first = 0, end = 0; first < nodes.size(); first = end) {
        const auto turns = turnsOf(nodes[first], names);
        while (end < nodes.size() && loopSignature(nodes[end]) == loopSignature(nodes[first]))
            ++end;
        for (const Turn& turn : turns) {
            for (std::size_t index = first; index < end; ++index)
                reader.read(nodes[index], turn);
        }
    }
    if (problem.stages.empty())
        root.at("stages").fail("no stage is left to run");
}

} // namespace ndtune
