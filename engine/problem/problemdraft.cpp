#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/document.h"
#include "engine/problem/kernelfile.h"

#include <algorithm>

namespace ndtune {

namespace {

using Kind = KernelSignature::Argument::Kind;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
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

/// An image has the dimensions of its type, whatever the launch has.
std::string guessImageSize(const std::string& type, unsigned dimensions)
{
    const std::string layers = dimensions == 3 ? "depth" : "4";
    if (type.starts_with("image1d"))
        return (dimensions == 1 ? "min(n, max_image_width)" : "width") +
               (type == "image1d_array_t" ? ", " + layers : "");
    const bool layered = type == "image3d_t" || type.starts_with("image2d_array");
    return (dimensions == 1 ? "1024, 1024" : "width, height") + (layered ? ", " + layers : "");
}

std::string imageText(const std::string& name, const std::string& type, const std::vector<std::string>& sizes,
                      const std::string& fill)
{
    std::string text = "\n[images." + name + "]\n" + fill;
    if (type == "image1d_buffer_t")
        text = formatText(
            "\n[buffers.{0}_pixels]\ntype = \"uchar4\"\ncount = {1}\n{2}\n[images.{0}]\nfrom_buffer = \"{0}_pixels\"\n",
            name, tomlString(sizes[0]), fill);
    const char* const keys[] = {"width", type == "image1d_array_t" ? "layers" : "height",
                                type == "image3d_t" ? "depth" : "layers"};
    for (std::size_t axis = 0; axis < std::min<std::size_t>(sizes.size(), type == "image1d_array_t" ? 2 : 3); ++axis)
        text += formatText("{} = {}\n", keys[axis], tomlString(sizes[axis]));
    return text;
}

std::string tomlList(std::string_view text)
{
    std::vector<std::string> items = listItems(text);
    std::ranges::transform(items, items.begin(), tomlString);
    return "[" + join(items, ", ") + "]";
}

} // namespace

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
        const auto type = parseElementType(declared.type);
        if (declared.kind == Kind::Buffer && declared.structureBytes != 0) {
            // Random bytes would make wild indices and NaNs of its members.
            argument.type = "uchar";
            argument.value = formatText("{} * {}", counts[shape], declared.structureBytes);
            argument.fill = "0";
        } else if (declared.kind == Kind::Buffer) {
            argument.type = type ? declared.type : "float";
            argument.value = counts[shape];
            argument.fill = declared.readOnly || !marksInputs ? "random" : "0";
        } else if (declared.kind == Kind::Image) {
            argument.value = guessImageSize(declared.type, kernel.dimensions);
            argument.fill = declared.readOnly ? "random" : "0";
        } else if (declared.kind == Kind::Local) {
            argument.value = std::to_string(type                           ? type->bytes()
                                            : declared.structureBytes != 0 ? declared.structureBytes
                                                                           : 4) +
                             " * lws_x * lws_y * lws_z";
        } else if (declared.kind == Kind::Scalar && declared.structureBytes != 0) {
            argument.value = std::string(2 * declared.structureBytes, '0');
        } else if (declared.kind == Kind::Scalar) {
            argument.value = join(std::vector(type ? type->lanes : 1, guessNumber(declared, kernel.dimensions)), ", ");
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
        const bool taken = std::ranges::count(sizeNames, argument.declared.name) +
                               std::ranges::count(slots::fixedNames, argument.declared.name) >
                           0;
        const std::string name = argument.declared.name + (taken ? "_data" : "");
        const std::vector<std::string> values = listItems(argument.value);
        if (values.empty() && kind != Kind::Sampler)
            throw InputError("the argument " + inQuotes(argument.declared.name) + " needs a value");
        const std::string fill =
            argument.fill.empty() || argument.fill == "0"
                ? ""
                : "fill = " + (parseReal(argument.fill) ? argument.fill : tomlString(argument.fill)) + "\n";
        if (kind == Kind::Scalar && argument.declared.structureBytes != 0) {
            passed.push_back("{ bytes = " + tomlString(values[0]) + " }");
        } else if (kind == Kind::Scalar) {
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
            text += imageText(name, argument.declared.type, values, fill);
        }
    }
    return text + formatText("\n[[stages]]\nsource = {}\nkernel = {}\nglobal = {}\nargs = [{}]\n",
                             tomlTemplate(draft.source), tomlString(draft.kernel), tomlList(draft.global),
                             join(passed, ", "));
}

} // namespace ndtune
