#include "engine/session/rewritefolder.h"

#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/sourcetext.h"
#include "engine/base/text.h"
#include "engine/problem/document.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "engine/rewrite/sourcelines.h"
#include "engine/session/loading.h"
#include "engine/session/rewritestage.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

Node scalarNode(Value value)
{
    return {.value = std::move(value)};
}

Node listNode(std::vector<Node> items)
{
    return {.kind = Node::Kind::List, .children = std::move(items)};
}

Node& memberOf(Node& table, const std::string& key, Node::Kind kind = Node::Kind::Scalar)
{
    const auto found = std::ranges::find(table.children, key, &Node::key);
    return found != table.children.end() ? *found : table.children.emplace_back(Node{kind, key});
}

void setMember(Node& table, const std::string& key, Node value)
{
    value.key = key;
    memberOf(table, key) = std::move(value);
}

void removeMember(Node& table, const std::string& key)
{
    std::erase_if(table.children, [&](const Node& member) { return member.key == key; });
}

/// A template of exactly this text.
std::string withBracesDoubled(std::string_view text)
{
    std::string doubled;
    for (const char c : text)
        doubled.append(c == '{' || c == '}' ? 2 : 1, c);
    return doubled;
}

std::string tomlKeyOf(const Node& node)
{
    return isIdentifier(node.key) ? node.key : tomlString(node.key);
}

std::string inlineToml(const Node& node)
{
    if (node.kind == Node::Kind::Scalar)
        return node.isText() ? tomlString(node.text()) : toSourceText(node.value);
    const bool isTable = node.kind == Node::Kind::Table;
    std::vector<std::string> parts;
    for (const Node& part : node.children)
        parts.push_back((isTable ? tomlKeyOf(part) + " = " : "") + inlineToml(part));
    return isTable ? "{ " + join(parts, ", ") + " }" : "[" + join(parts, ", ") + "]";
}

std::string problemToml(const Node& root)
{
    std::string plain;
    std::string tables;
    const auto addTable = [&](const std::string& head, const Node& table) {
        tables += "\n" + head + "\n";
        for (const Node& member : table.children)
            tables += tomlKeyOf(member) + " = " + inlineToml(member) + "\n";
    };
    for (const Node& node : root.children) {
        const bool holdsTables = node.key == "buffers" || node.key == "images" || node.key == "samplers";
        for (std::size_t index = 0; (holdsTables || node.key == "stages") && index < node.children.size(); ++index) {
            const Node& each = node.children[index];
            addTable(holdsTables ? formatText("[{}.{}]", node.key, tomlKeyOf(each)) : "[[stages]]", each);
        }
        if (node.kind == Node::Kind::Table && !holdsTables)
            addTable("[" + node.key + "]", node);
        else if (!holdsTables && node.key != "stages")
            plain += node.key + " = " + inlineToml(node) + "\n";
    }
    return plain + tables;
}

/// The user's problem file, edited so that it runs from another folder and with the rewritten kernels.
class RewrittenProblem {
public:
    explicit RewrittenProblem(const Problem& problem)
        : m_problem(problem),
          m_root(parseToml(decodeText(*problem.files.files().at(problem.path).bytes, problem.path), problem.path)),
          m_folder(std::filesystem::absolute(problem.path).parent_path())
    {
        // Its rows must not be taken for the original's.
        setMember(m_root, "config_id", scalarNode(withBracesDoubled(problem.configId) + "_rewritten"));
        for (const auto& [name, value] : problem.sizes) {
            if (std::ranges::count(problem.sizeNames, name) > 0)
                setMember(memberOf(m_root, "sizes"), name, scalarNode(value));
            else
                setMember(memberOf(m_root, "variants"), name, listNode({scalarNode(value)}));
        }
        for (Node& section : m_root.children) {
            for (Node& each : section.children) {
                if (section.key == "include_dirs")
                    anchor(each);
                for (Node& member : each.children) {
                    constexpr std::array pathKeys{"file", "reference", "source", "binary", "il"};
                    if (std::ranges::count(pathKeys, member.key) > 0)
                        anchor(member);
                }
                if (const auto input = problem.inputs.find(each.key);
                    input != problem.inputs.end() && each.kind == Node::Kind::Table)
                    useInput(each, input->second);
            }
        }
    }

    void add(const Run& run, const std::string& sourceName)
    {
        const RewrittenKernel& kernel = *run.result->rewrite->winner;
        const StageSpec& spec = m_problem.stages[m_problem.findStage(run.info.stages.front()).value()];
        const auto isWrittenThere = [&](const Place& place) { return place.line == spec.place.line; };
        if (std::ranges::count_if(m_problem.stages, isWrittenThere, &StageSpec::place) > 1)
            spec.place.fail(
                "for_each makes several stages of this one, so --out cannot give one of them its own kernel");
        Node& stage = *std::ranges::find_if(memberOf(m_root, "stages").children, isWrittenThere, &Node::place);
        for (const auto& [name, value] : withRecipe(run.result->best, "").parameters)
            setMember(memberOf(m_root, "parameters"), name, listNode({scalarNode(value)}));
        setMember(stage, "source", scalarNode(withBracesDoubled(sourceName)));
        setMember(stage, "name", scalarNode(withBracesDoubled(spec.name)));
        setMember(stage, "kernel", scalarNode(kernel.kernel));
        removeMember(stage, "config_id");
        if (!kernel.options.empty()) {
            std::vector<Node> options =
                stage.find("options") != nullptr ? stage.at("options").itemsOrSelf() : std::vector<Node>();
            options.push_back(scalarNode(kernel.options));
            setMember(stage, "options", listNode(options));
        }
        requireConstants(spec, m_problem.variables(run.info.device, run.result->best.parameters), kernel.terms);
        const std::size_t dimensions =
            std::max<std::size_t>({spec.global.size(), spec.offset.size(), kernel.mapping.dimensions});
        if (kernel.mapping.dimensions != 0)
            mapLaunch(stage, spec, kernel.mapping);
        if (const Size3& lws = run.result->best.lws; spec.isFree() && lws != driverChoice) {
            setMember(stage, "default_local", listNode({}));
            for (std::size_t axis = 0; axis < dimensions; ++axis)
                memberOf(stage, "default_local").children.push_back(scalarNode(static_cast<std::int64_t>(lws[axis])));
        }
    }

    std::string text() const { return problemToml(m_root); }

private:
    void anchor(Node& path) const
    {
        if (path.isText() && !path.text().starts_with('/'))
            path.value = withBracesDoubled(m_folder.string()) + "/" + path.text();
    }

    static void useInput(Node& memory, const std::string& file)
    {
        for (const char* key : {"fill", "range", "values", "fill_formula", "reference"})
            removeMember(memory, key);
        setMember(memory, "file", scalarNode(withBracesDoubled(std::filesystem::absolute(file).string())));
    }

    /// So that --set cannot change what is compiled in.
    void requireConstants(const StageSpec& spec, const Variables& variables, const RewriteTerms& terms)
    {
        unsigned position = 0;
        for (const ArgumentSpec& argument : spec.arguments) {
            if (!argument.when.holds(variables) || !terms.constants.contains(position++))
                continue;
            for (const Expression& number : argument.numbers) {
                const std::string value = toSourceText(number.value(variables));
                if (number.text().empty() || parseReal(number.text()))
                    continue;
                Node requirement{Node::Kind::Table};
                setMember(requirement, "that", scalarNode(formatText("({}) == {}", number.text(), value)));
                setMember(requirement, "message",
                          scalarNode(formatText("the kernel has {} = {} compiled in", number.text(), value)));
                memberOf(m_root, "requires", Node::Kind::List).children.push_back(requirement);
            }
        }
    }

    static void mapLaunch(Node& stage, const StageSpec& spec, const LaunchMapping& mapping)
    {
        const auto padded = [&](const char* key, std::int64_t fallback) {
            std::vector<Node> items = stage.find(key) != nullptr ? stage.at(key).itemsOrSelf() : std::vector<Node>();
            items.resize(mapping.dimensions, scalarNode(fallback));
            return items;
        };
        std::vector<Node> sizes = padded("global", 1);
        const std::vector<Node> offsets = padded("offset", 0);
        const std::vector<Node> local = padded("local", 1);
        for (std::size_t axis = 0; spec.pad && !spec.local.empty() && axis < sizes.size(); ++axis)
            sizes[axis] =
                scalarNode(formatText("round_up({}, {})", toString(sizes[axis].value), toString(local[axis].value)));
        Node global = listNode({});
        Node offset = listNode({});
        for (std::size_t axis = 0; axis < mapping.dimensions; ++axis) {
            const std::size_t along = mapping.order[axis];
            const std::string divided =
                formatText("ceil_div({}, {})", toString(sizes[along].value), mapping.factors[along]);
            global.children.push_back(mapping.factors[along] > 1 ? scalarNode(divided) : sizes[along]);
            offset.children.push_back(offsets[along]);
            memberOf(stage, "args", Node::Kind::List).children.push_back(sizes[axis]);
        }
        setMember(stage, "global", global);
        if (!spec.offset.empty())
            setMember(stage, "offset", offset);
        setMember(stage, "pad", scalarNode(true));
        removeMember(stage, "default_local");
        removeMember(stage, "max_local");
    }

    const Problem& m_problem;
    Node m_root;
    std::filesystem::path m_folder;
};

/// Its lines are no longer those of the user's files.
std::string withoutLineDirectives(const std::string& source)
{
    std::vector<std::string> lines;
    for (const SourceLine& line : sourceLines(source, "")) {
        if (line.place.line != 0)
            lines.emplace_back(line.text);
    }
    return join(lines, "\n");
}

} // namespace

std::vector<std::string> writeRewriteFolder(const std::vector<Run>& runs, const std::string& folder)
{
    const auto original = loadTarget(runs.at(0).info.target);
    RewrittenProblem problem(*original);
    std::map<std::string, std::string> files;
    std::vector<std::string> recipes;
    for (const Run& run : runs) {
        if (!run.result || !run.result->rewrite || !run.result->rewrite->winner)
            continue;
        const RewriteOutcome& outcome = *run.result->rewrite;
        std::string name = run.info.kernel + ".cl";
        for (int number = 2; files.contains(name); ++number)
            name = formatText("{}_{}.cl", run.info.kernel, number);
        problem.add(run, name);
        files[name] = withoutLineDirectives(outcome.winner->source);
        files["rewrite.patch"] += outcome.patch;
        recipes.push_back(formatText("# {} is rewritten with {}.\n", run.info.kernel, outcome.winner->recipe));
    }
    if (files.empty())
        return {};
    files["problem.toml"] = join(recipes, "") + problem.text();

    std::vector<std::string> paths;
    std::error_code error;
    for (const auto& [name, content] : files) {
        paths.push_back(std::filesystem::path(folder) / name);
        for (const auto& [path, file] : original->files.files()) {
            if (std::filesystem::equivalent(path, paths.back(), error))
                throw InputError(paths.back(), 0, "is one of the problem's own files; give --out another folder");
        }
    }
    std::filesystem::create_directories(folder, error);
    for (const auto& [name, content] : files)
        replaceFile(std::filesystem::path(folder) / name, content);
    return paths;
}

} // namespace ndtune
