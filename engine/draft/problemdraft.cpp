#include "engine/draft/problemdraft.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/draft/argumentname.h"
#include "engine/problem/document.h"

#include <algorithm>
#include <filesystem>

namespace ndtune {

namespace {

using ArgumentKind = ArgumentFacts::Kind;

/// Cuts at the commas outside brackets.
std::vector<std::string> listItems(std::string_view text)
{
    std::vector<std::string> items(1);
    int depth = 0;
    for (const char c : text) {
        depth += (c == '(') - (c == ')');
        if (c == ',' && depth == 0)
            items.emplace_back();
        else
            items.back() += c;
    }
    for (std::string& item : items)
        item = std::string(trimmed(item));
    std::erase(items, "");
    return items;
}

std::string tomlList(std::vector<std::string> items)
{
    std::ranges::transform(items, items.begin(), tomlString);
    return "[" + join(items, ", ") + "]";
}

/// Lines of comment that hold the text, which may quote the user's.
std::string commentOf(std::string_view text)
{
    constexpr std::size_t width = 110;
    // TOML refuses control characters and broken UTF-8 even in a comment.
    std::string plain(text);
    std::ranges::replace_if(plain, [](char c) { return c < ' ' || c > '~'; }, '?');
    std::string lines;
    std::size_t length = width;
    for (const std::string_view word : split(plain, " ")) {
        if (length + word.size() >= width) {
            lines += lines.empty() ? "#" : "\n#";
            length = 0;
        }
        lines.append(" ").append(word);
        length += word.size() + 1;
    }
    return lines + "\n";
}

std::string noteOf(const ProblemDraft::Argument& argument)
{
    return argument.isGuess ? "GUESS" + (argument.note.empty() ? "" : ", " + argument.note) : argument.note;
}

std::string fillText(const ProblemDraft::Argument& argument)
{
    const std::string& fill = argument.fill;
    std::string text = argument.note.empty() ? "" : commentOf(noteOf(argument));
    if (!fill.empty() && fill != "0")
        text += (ArgumentName(fill).has("i") ? "fill_formula = " : "fill = ") +
                (parseReal(fill) ? fill : tomlString(fill)) + "\n";
    if (fill == "random" && !argument.range.empty())
        text += "range = " + tomlList(listItems(argument.range)) + "\n";
    return text + (argument.record != 0 ? formatText("order = \"free\"\nrecord = {}\n", argument.record) : "");
}

std::string imageText(const std::string& name, const ProblemDraft::Argument& argument,
                      const std::vector<std::string>& sizes)
{
    const std::string& type = argument.declared.typeName;
    std::string text = "\n[images." + name + "]\n" + fillText(argument);
    if (type == "image1d_buffer_t") {
        const char* pixel = argument.type == "float" ? "float4" : argument.type == "half_float" ? "half4" : "uchar4";
        text = formatText(
            "\n[buffers.{0}_pixels]\ntype = \"{1}\"\ncount = {2}\n{3}\n[images.{0}]\nfrom_buffer = \"{0}_pixels\"\n",
            name, std::string(pixel), tomlString(sizes[0]), fillText(argument));
    }
    text += "channel_type = " + tomlString(argument.type) + "\n";
    if (type.find("depth") != std::string::npos)
        text += "channels = \"DEPTH\"\n";
    const std::vector<std::string> keys = imageSizeKeys(type);
    for (std::size_t axis = 0; axis < std::min(sizes.size(), keys.size()); ++axis)
        text += formatText("{} = {}\n", keys[axis], tomlString(sizes[axis]));
    return text;
}

/// The argument's entry in `args`. What it names is added to `tables`.
std::string argumentText(const ProblemDraft::Argument& argument, const std::vector<std::string>& sizeNames,
                         std::string& tables)
{
    const ArgumentKind kind = argument.declared.kind;
    std::string name = argument.declared.name;
    while (name.empty() || std::ranges::count(sizeNames, name) + std::ranges::count(slots::fixedNames, name) > 0)
        name += "_data";
    const std::vector<std::string> values = listItems(argument.value);
    if (values.empty() && kind != ArgumentKind::Sampler)
        throw InputError("the argument " + inQuotes(argument.declared.name) + " needs a value");
    if (kind == ArgumentKind::Scalar && !argument.declared.type)
        return "{ bytes = " + tomlString(values[0]) + " }";
    if (kind == ArgumentKind::Scalar)
        return values.size() > 1 ? tomlList(values) : tomlString(values[0]);
    if (kind == ArgumentKind::Local)
        return "{ local_bytes = " + tomlString(values[0]) + " }";
    if (kind == ArgumentKind::Buffer)
        tables += formatText("\n[buffers.{}]\ntype = {}\ncount = {}\n{}", name, tomlString(argument.type),
                             tomlString(values[0]), fillText(argument));
    else
        tables += kind == ArgumentKind::Image ? imageText(name, argument, values) : "\n[samplers." + name + "]\n";
    return tomlString(name);
}

/// One line where that is short, below the notes; else a line for each argument, with its name and its note.
std::string argumentsText(const ProblemDraft& draft, const std::vector<std::string>& passed)
{
    constexpr std::size_t longestLine = 120;
    constexpr std::size_t commentColumn = 36;
    std::string notes;
    std::string lines;
    for (std::size_t index = 0; index < passed.size(); ++index) {
        const ProblemDraft::Argument& argument = draft.arguments[index];
        const bool isValue =
            argument.declared.kind == ArgumentKind::Scalar || argument.declared.kind == ArgumentKind::Local;
        const std::string note =
            commentOf(argument.declared.name + (noteOf(argument).empty() ? "" : ": " + noteOf(argument)));
        notes += isValue && !noteOf(argument).empty() ? note : "";
        std::string line = "    " + passed[index] + ",";
        line.resize(isValue ? std::max(line.size() + 1, commentColumn) : line.size(), ' ');
        lines += line + (isValue ? note : "\n");
    }
    const std::string line = "args = [" + join(passed, ", ") + "]\n";
    return line.size() <= longestLine && passed.size() <= 8 ? notes + line : "args = [\n" + lines + "]\n";
}

std::string relativeTo(const std::string& folder, const std::string& path)
{
    return std::filesystem::proximate(path, folder.empty() ? "." : folder);
}

std::string topLevelText(const ProblemDraft& draft, const std::string& folder)
{
    std::string text = "format = 1\n";
    for (const std::string& warning : draft.warnings)
        text += commentOf("WARNING: " + warning);
    std::vector<std::string> options = draft.guessedDefines;
    if (!options.empty())
        text += commentOf("GUESS: " + join(options, " "));
    if (!trimmed(draft.options).empty())
        options.emplace(options.begin(), trimmed(draft.options));
    if (!options.empty())
        text += "options = " + tomlTemplate(join(options, " ")) + "\n";
    std::vector<std::string> folders;
    for (const std::string& included : draft.includeFolders)
        folders.push_back(tomlTemplate(relativeTo(folder, included)));
    return text + (folders.empty() ? "" : "include_dirs = [" + join(folders, ", ") + "]\n");
}

/// All that follows the keys of the top level.
std::string tablesText(const ProblemDraft& draft, const std::string& folder)
{
    std::string text = "\n# GUESS: set these to the sizes of your real launch.\n[sizes]\n";
    std::vector<std::string> sizeNames;
    for (const std::string& size : listItems(draft.sizes)) {
        const std::vector<std::string_view> sides = split(size, "=");
        if (sides.size() != 2 || !isIdentifier(trimmed(sides[0])) || !parseInteger(trimmed(sides[1])))
            throw InputError(inQuotes(size) + " is no size: write sizes as width = 1920, height = 1080");
        text += formatText("{} = {}\n", sizeNames.emplace_back(trimmed(sides[0])), *parseInteger(trimmed(sides[1])));
    }
    text += draft.parameters.empty() ? "" : "\n[parameters]\n";
    for (const auto& [name, values] : draft.parameters) {
        std::vector<std::string> items;
        for (const std::uint64_t value : values)
            items.push_back(std::to_string(value));
        text += name + " = [" + join(items, ", ") + "]\n";
    }

    std::vector<std::string> passed;
    for (const ProblemDraft::Argument& argument : draft.arguments)
        passed.push_back(argumentText(argument, sizeNames, text));
    text += formatText("\n[[stages]]\nsource = {}\nkernel = {}\nglobal = {}\n",
                       tomlTemplate(relativeTo(folder, draft.source)), tomlString(draft.kernel),
                       tomlList(listItems(draft.global)));
    const auto addSize = [&](const std::string& key, const std::string& size) {
        text += trimmed(size).empty() ? "" : key + " = " + tomlList(listItems(size)) + "\n";
    };
    addSize("offset", draft.offset);
    text += draft.groupNote.empty() ? "" : commentOf(draft.groupNote);
    addSize("local", draft.local);
    addSize("default_local", draft.defaultLocal);
    addSize("max_local", draft.maxLocal);
    return text + argumentsText(draft, passed);
}

std::string doubtsText(const ProblemDraft& draft, const Node& root)
{
    std::string text;
    for (const Doubt& doubt : draft.doubts) {
        if (doubt.about != doubtedPartHash(root, doubt.kind))
            continue;
        const char* effect = doubt.kind == Doubt::Kind::Work
                                 ? "There is no verdict until you change a buffer or the stage, or delete this table."
                                 : "The local size below is no reference until you change it, or delete this table.";
        text += formatText("\n{}[doubts.{}]\ntext = {}\nabout = \"{}\"\n", commentOf(effect), toString(doubt.kind),
                           tomlString(doubt.text), doubt.about);
    }
    return text;
}

} // namespace

std::vector<std::string> imageSizeKeys(const std::string& type)
{
    std::vector<std::string> keys{"width", "height", "depth"};
    keys.resize(type.starts_with("image1d") ? 1 : type.starts_with("image2d") ? 2 : 3);
    if (type.find("array") != std::string::npos)
        keys.emplace_back("layers");
    return keys;
}

std::vector<std::string> guessesOf(const ProblemDraft& draft)
{
    std::vector<std::string> guesses = draft.guessedDefines;
    for (const ProblemDraft::Argument& argument : draft.arguments) {
        const ArgumentFacts& declared = argument.declared;
        if (!argument.isGuess)
            continue;
        if (declared.kind != ArgumentKind::Scalar || !declared.type)
            guesses.push_back(formatText("{} ({})", declared.name, argument.note));
        else
            guesses.push_back(declared.name + " = " +
                              (declared.type->lanes > 1 ? "(" + argument.value + ")" : argument.value));
    }
    return guesses;
}

std::string problemText(const ProblemDraft& draft, const std::string& folder)
{
    const std::string top = topLevelText(draft, folder);
    const std::string tables = tablesText(draft, folder);
    return top + (draft.doubts.empty() ? "" : doubtsText(draft, parseToml(top + tables, "the draft"))) + tables;
}

void markAsUntried(ProblemDraft& draft, std::string warning)
{
    draft.warnings.push_back(std::move(warning));
    std::vector<std::string> names;
    for (const ProblemDraft::Argument& argument : draft.arguments) {
        if (argument.isGuess && argument.declared.kind == ArgumentKind::Scalar && argument.value == "1")
            names.push_back(argument.declared.name);
    }
    if (!names.empty())
        addDoubt(draft, Doubt::Kind::Work,
                 formatText("No trial could be made, and 1 is a placeholder for {}.", join(names, ", ")));
}

void addDoubt(ProblemDraft& draft, Doubt::Kind kind, std::string text)
{
    draft.doubts.push_back(
        {kind, std::move(text), doubtedPartHash(parseToml(problemText(draft, ""), "the draft"), kind)});
}

} // namespace ndtune
