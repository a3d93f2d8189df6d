#include "engine/problem/kernelfile.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <cctype>
#include <span>

namespace ndtune {
namespace {

using Kind = KernelSignature::Argument::Kind;
using Tokens = std::span<const std::string_view>;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
}

/// Words and single marks, without comments, strings and preprocessor lines.
std::vector<std::string_view> tokenise(std::string_view text)
{
    const auto inWord = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; };
    std::vector<std::string_view> tokens;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        end = at + 1;
        const char first = text[at];
        if (text.substr(at, 2) == "/*") {
            end = std::min(text.find("*/", at + 2), text.size()) + 2;
        } else if (first == '#' || text.substr(at, 2) == "//" || first == '"' || first == '\'') {
            const char closing = first == '"' || first == '\'' ? first : '\n';
            while (end < text.size() && text[end] != closing && text[end] != '\n')
                end += text[end] != '\\' ? 1 : text.substr(end, 3) == "\\\r\n" ? 3 : 2;
            ++end;
        } else if (!std::isspace(static_cast<unsigned char>(first))) {
            while (inWord(first) && end < text.size() && inWord(text[end]))
                ++end;
            tokens.push_back(text.substr(at, end - at));
        }
    }
    return tokens;
}

/// The place after the bracket that closes the one at `open`.
std::size_t pastGroup(Tokens tokens, std::size_t open)
{
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        depth += isOneOf(tokens[at], {"(", "{", "["}) - isOneOf(tokens[at], {")", "}", "]"});
        if (depth <= 0)
            return at + 1;
    }
    return tokens.size();
}

KernelSignature::Argument readArgument(Tokens tokens)
{
    KernelSignature::Argument argument;
    std::vector<std::string> words;
    bool pointer = false;
    bool local = false;
    bool isUnsigned = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view word = tokens[at].starts_with("__") ? tokens[at].substr(2) : tokens[at];
        if (word == "attribute__" || word == "[") {
            pointer = pointer || word == "[";
            at = pastGroup(tokens, word == "[" ? at : at + 1) - 1;
        } else if (word == "*") {
            pointer = true;
        } else if (isOneOf(word, {"const", "constant", "read_only"})) {
            argument.readOnly = argument.readOnly || !pointer;
        } else if (word == "local" || word == "unsigned") {
            (word == "local" ? local : isUnsigned) = true;
        } else if (!isOneOf(word, {"global", "private", "restrict", "restrict__", "volatile", "write_only",
                                   "read_write", "struct", "signed"})) {
            words.emplace_back(tokens[at]);
        }
    }
    argument.name = words.empty() ? "" : words.back();
    argument.type = (isUnsigned ? "u" : "") + (words.size() > 1 ? words.front() : "int");
    argument.kind = pointer                              ? (local ? Kind::Local : Kind::Buffer)
                    : argument.type.starts_with("image") ? Kind::Image
                    : argument.type == "sampler_t"       ? Kind::Sampler
                                                         : Kind::Scalar;
    if (argument.kind == Kind::Image)
        argument.readOnly =
            std::ranges::none_of(tokens, [](std::string_view word) { return word.find("write") != word.npos; });
    return argument;
}

/// The bytes of one scalar and the number of scalars; zeros for a type that is not OpenCL's.
std::pair<int, int> shapeOf(std::string_view type)
{
    const std::size_t digits = std::min(type.find_first_of("0123456789"), type.size());
    const std::string_view scalar = type.substr(0, digits).substr(type.starts_with('u') ? 1 : 0);
    const int bytes = scalar == "char"                      ? 1
                      : isOneOf(scalar, {"short", "half"})  ? 2
                      : isOneOf(scalar, {"int", "float"})   ? 4
                      : isOneOf(scalar, {"long", "double"}) ? 8
                                                            : 0;
    return {bytes,
            bytes ? static_cast<int>(std::clamp<std::int64_t>(parseInteger(type.substr(digits)).value_or(1), 1, 16))
                  : 0};
}

std::string guessNumber(const KernelSignature::Argument& argument, unsigned dimensions)
{
    const std::string name = lowerCase(argument.name);
    const auto has = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != name.npos; });
    };
    if (argument.type.starts_with("float") || argument.type.starts_with("double") || argument.type.starts_with("half"))
        return "1.0";
    if (has({"offset"}))
        return "0";
    if (dimensions == 1)
        return isOneOf(name, {"n", "w", "width"}) || has({"count", "len", "size", "num", "total", "elem"}) ? "n" : "1";
    if (isOneOf(name, {"w", "nx", "n", "k", "lda", "ldb", "ldc", "size"}) ||
        has({"width", "col", "stride", "pitch", "step"}))
        return "width";
    if (isOneOf(name, {"h", "ny", "m"}) || has({"height", "row"}))
        return "height";
    return dimensions == 3 && (isOneOf(name, {"d", "nz"}) || has({"depth"})) ? "depth" : "1";
}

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

std::string tomlString(std::string_view text)
{
    std::string out = "\"";
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < 0x20)
            out += formatText("\\u{:04x}", static_cast<int>(c));
        else
            out += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
    return out + '"';
}

/// Text in which no brace starts an expression.
std::string tomlTemplate(std::string_view text)
{
    std::string doubled;
    for (const char c : text)
        doubled.append(c == '{' || c == '}' ? 2 : 1, c);
    return tomlString(doubled);
}

std::string tomlList(std::string_view text)
{
    std::vector<std::string> items = listItems(text);
    std::ranges::transform(items, items.begin(), tomlString);
    return "[" + join(items, ", ") + "]";
}

} // namespace

std::vector<KernelSignature> findKernels(std::string_view source)
{
    const std::vector<std::string_view> tokens = tokenise(source);
    std::vector<KernelSignature> kernels;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!isOneOf(tokens[at], {"kernel", "__kernel"}))
            continue;
        // The name is the last word with brackets before the body; attributes and macros may stand around it.
        std::size_t open = 0;
        for (++at; at < tokens.size() && !isOneOf(tokens[at], {"{", ";"});
             at = tokens[at] == "(" ? pastGroup(tokens, at) : at + 1) {
            if (tokens[at] == "(" && tokens[at - 1] != "__attribute__")
                open = at;
        }
        if (at >= tokens.size() || tokens[at] != "{" || open == 0)
            continue;
        KernelSignature kernel{.name = std::string(tokens[open - 1])};
        const std::size_t close = pastGroup(tokens, open) - 1;
        for (std::size_t from = open + 1, to = from; from < close; from = ++to) {
            while (to < close && tokens[to] != ",")
                to = tokens[to] == "(" ? pastGroup(tokens, to) : to + 1;
            if (to > from + 1)
                kernel.arguments.push_back(readArgument(Tokens(tokens).subspan(from, to - from)));
        }
        for (const std::size_t end = pastGroup(tokens, at); at + 1 < end; ++at) {
            if (tokens[at].starts_with("get_") && tokens[at].ends_with("_id") && at + 2 < end &&
                isOneOf(tokens[at + 2], {"1", "2"}))
                kernel.dimensions = std::max(kernel.dimensions, tokens[at + 2] == "1" ? 2U : 3U);
        }
        if (std::ranges::count(kernels, kernel.name, &KernelSignature::name) == 0 && kernels.size() < 2000)
            kernels.push_back(std::move(kernel));
    }
    return kernels;
}

ProblemDraft draftProblem(const KernelSignature& kernel, const std::string& sourcePath)
{
    const std::size_t shape = kernel.dimensions - 1;
    const char* const sizes[] = {"n = 1048576", "width = 1024, height = 1024", "width = 128, height = 128, depth = 64"};
    const char* const globals[] = {"n", "width, height", "width, height, depth"};
    const char* const counts[] = {"n", "width * height", "width * height * depth"};
    ProblemDraft draft{.source = sourcePath, .kernel = kernel.name, .sizes = sizes[shape], .global = globals[shape]};
    const bool marksInputs = std::ranges::any_of(
        kernel.arguments, [](const auto& each) { return each.readOnly && each.kind != Kind::Scalar; });
    for (const KernelSignature::Argument& declared : kernel.arguments) {
        ProblemDraft::Argument& argument =
            draft.arguments.emplace_back(ProblemDraft::Argument{declared, declared.type});
        const auto [bytes, lanes] = shapeOf(declared.type);
        if (declared.kind == Kind::Buffer) {
            argument.type = bytes ? declared.type : "float";
            argument.value = counts[shape];
            argument.fill = declared.readOnly || !marksInputs ? "random" : "0";
        } else if (declared.kind == Kind::Image) {
            argument.value = shape == 0 && !declared.type.starts_with("image1d") ? "1024, 1024" : globals[shape];
            argument.fill = declared.readOnly ? "random" : "0";
        } else if (declared.kind == Kind::Local) {
            argument.value = std::to_string(bytes ? bytes * (lanes == 3 ? 4 : lanes) : 4) + " * lws_x * lws_y * lws_z";
        } else if (declared.kind == Kind::Scalar) {
            argument.value = join(
                std::vector(static_cast<std::size_t>(std::max(lanes, 1)), guessNumber(declared, kernel.dimensions)),
                ", ");
        }
    }
    return draft;
}

std::string problemText(const ProblemDraft& draft)
{
    std::string text = "format = 1\n";
    if (!trimmed(draft.options).empty())
        text += "options = " + tomlString(trimmed(draft.options)) + "\n";
    text += "\n[sizes]\n";
    std::vector<std::string> sizeNames;
    for (const std::string& size : listItems(draft.sizes)) {
        const std::vector<std::string_view> sides = split(size, "=");
        if (sides.size() != 2 || !isIdentifier(trimmed(sides[0])) || !parseInteger(trimmed(sides[1])))
            throw InputError(inQuotes(size) + " is no size: write sizes as width = 1920, height = 1080");
        text += formatText("{} = {}\n", sizeNames.emplace_back(trimmed(sides[0])), *parseInteger(trimmed(sides[1])));
    }

    std::vector<std::string> passed;
    for (const ProblemDraft::Argument& argument : draft.arguments) {
        const Kind kind = argument.declared.kind;
        const std::string name =
            argument.declared.name + (std::ranges::count(sizeNames, argument.declared.name) ? "_data" : "");
        const std::vector<std::string> values = listItems(argument.value);
        if (values.empty() && kind != Kind::Sampler)
            throw InputError("the argument " + inQuotes(argument.declared.name) + " needs a value");
        const std::string fill =
            argument.fill.empty() || argument.fill == "0"
                ? ""
                : "fill = " + (parseReal(argument.fill) ? argument.fill : tomlString(argument.fill)) + "\n";
        if (kind == Kind::Scalar) {
            passed.push_back(values.size() > 1 ? tomlList(argument.value) : tomlString(values[0]));
        } else if (kind == Kind::Local) {
            passed.push_back("{ local_bytes = " + tomlString(values[0]) + " }");
        } else {
            passed.push_back(tomlString(name));
        }
        if (kind == Kind::Buffer) {
            text += formatText("\n[buffers.{}]\ntype = {}\ncount = {}\n{}", name, tomlString(argument.type),
                               tomlString(values[0]), fill);
        } else if (kind == Kind::Sampler) {
            text += "\n[samplers." + name + "]\n";
        } else if (kind == Kind::Image) {
            const char* const keys[] = {"width", "height", argument.declared.type == "image3d_t" ? "depth" : "layers"};
            text += "\n[images." + name + "]\n" + fill;
            for (std::size_t axis = 0; axis < std::min<std::size_t>(values.size(), 3); ++axis)
                text += formatText("{} = {}\n", keys[axis], tomlString(values[axis]));
        }
    }
    return text + formatText("\n[[stages]]\nsource = {}\nkernel = {}\nglobal = {}\nargs = [{}]\n",
                             tomlTemplate(draft.source), tomlString(draft.kernel), tomlList(draft.global),
                             join(passed, ", "));
}

} // namespace ndtune
