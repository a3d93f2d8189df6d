#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/data/picturelayout.h"
#include "engine/expression/formula.h"
#include "engine/problem/reading.h"

#include <algorithm>

namespace ndtune {

namespace {

const std::string sharedKeys = "fill range values file width height layout check tolerance relative_tolerance "
                               "reference formula fill_formula access sparse when for_each ";

void readContent(const Node& node, const Names& names, Problem& problem, MemorySpec& memory)
{
    const Node* fill = node.find("fill");
    const Node* values = node.find("values");
    const Node* file = node.find("file");
    const Node* formula = node.find("fill_formula");
    if ((formula != nullptr) + (fill != nullptr) + (values != nullptr) + (file != nullptr) + memory.parent.has_value() >
        1)
        node.fail(inQuotes(memory.name) +
                  " can take its content from only one of fill, fill_formula, values, file and a parent buffer");

    for (const char* key : {"fill", "values", "range", "fill_formula", "file"}) {
        const Node* given = node.find(key);
        for (const Node& item : given != nullptr ? given->itemsOrSelf() : std::vector<Node>())
            memory.writtenFill += formatText("{}={};", key, toString(item.value));
    }

    if (const auto input = problem.inputs.find(memory.name); input != problem.inputs.end()) {
        if (memory.parent)
            throw InputError(formatText("{} is part of {}, so give the input to that", inQuotes(memory.name),
                                        inQuotes(problem.memory[*memory.parent].name)));
        memory.fill = MemorySpec::Fill::File;
        memory.file = {input->second, problem.files.read(input->second, maxInputBytes)};
    } else if (file != nullptr) {
        memory.fill = MemorySpec::Fill::File;
        memory.file = readNamedFile(*file, names, problem, maxInputBytes);
    } else if (formula != nullptr) {
        memory.fill = MemorySpec::Fill::Formula;
        memory.fillFormula = formula->expression(formulaNames(names, {}), slots::indices);
    } else if (fill != nullptr && fill->isText() && (fill->text() == "random" || fill->text() == "scene")) {
        memory.fill = fill->text() == "random" ? MemorySpec::Fill::Random : MemorySpec::Fill::Scene;
    } else if (fill != nullptr && fill->isText() && isIdentifier(fill->text()) && !names.contains(fill->text())) {
        fill->fail("'fill' is a number, \"random\" or \"scene\", not " + inQuotes(fill->text()));
    } else if (fill != nullptr) {
        memory.values.push_back(fill->expression(names, slots::none));
    }
    for (const Node& value : node.itemsOf("values"))
        memory.values.push_back(value.expression(names, slots::none));
    for (const Node& bound : node.itemsOf("range"))
        memory.range.push_back(bound.expression(names, slots::none));
    if (const Node* range = node.find("range");
        range != nullptr && (memory.range.size() != 2 || !(memory.range[0].number() <= memory.range[1].number())))
        range->fail("write range as [LOW, HIGH]");
}

void readChecks(const Node& node, const Names& names, Problem& problem, MemorySpec& memory)
{
    memory.check = node.flagOr("check", true);
    memory.readOnly = node.wordOf("access", {"read_write", "read", "write"}) == "read";
    memory.tolerance = node.expressionOf("tolerance", names, slots::none);
    memory.relativeTolerance = node.expressionOf("relative_tolerance", names, slots::none);
    for (const Expression& tolerance : {memory.tolerance, memory.relativeTolerance}) {
        if (tolerance && !(tolerance.number() >= 0))
            tolerance.place().fail("a tolerance cannot be negative");
    }
    if (const Node* reference = node.find("reference"))
        memory.reference = readNamedFile(*reference, names, problem, maxInputBytes);
    memory.freeOrder = node.wordOf("order", {"fixed", "free"}) == "free";
    memory.record = node.expressionOf("record", names, slots::none);
    memory.sparse = node.flagOr("sparse", false);
    if (const Node* reduce = node.find("reduce")) {
        if (memory.freeOrder || memory.parent || !memory.check || node.find("formula") != nullptr)
            reduce->fail("'reduce' cannot go with a formula, a free order, a parent or check = false");
        using enum MemorySpec::Reduction;
        const std::string word = node.wordOf("reduce", {"sum", "min", "max"});
        memory.reduction = word == "sum" ? Sum : word == "min" ? Min : Max;
    }
    if (const Node* formula = node.find("formula")) {
        if (memory.reference || memory.freeOrder || memory.parent || !memory.check)
            formula->fail("'formula' cannot go with a reference, a free order, a parent or check = false");
        // It may read what the buffer itself held, as a kernel that updates in place does.
        std::vector<std::string> readable;
        for (const MemorySpec& earlier : problem.memory)
            readable.push_back(earlier.parent || earlier.when ? "" : earlier.name);
        readable.push_back(memory.name);
        memory.formula = formula->expression(formulaNames(names, readable), slots::indices);
    }
}

void readShape(const Node& node, const Names& names, const Problem& problem, MemorySpec& memory)
{
    const auto size = [&](const char* key) { return node.expressionOf(key, names, slots::configuration); };
    memory.count = size("count");
    memory.width = size("width");
    memory.height = size("height");
    memory.depth = size("depth");
    memory.layers = size("layers");
    memory.offset = size("offset");
    memory.rowPitch = size("row_pitch");
    memory.layout = node.templateOf("layout", names, slots::none).expand();
    if (!memory.layout.empty() && !isLayout(memory.layout))
        node.at("layout").fail(
            formatText("the layout {} is unknown; the layouts are {}", inQuotes(memory.layout), layoutNames()));
    if (const Node* parent = node.find(memory.isImage ? "from_buffer" : "parent")) {
        memory.parent = readMemoryName(*parent, names, problem);
        if (problem.memory[*memory.parent].parent)
            parent->fail("a sub-buffer cannot be a parent");
    }

    if (memory.isImage) {
        memory.width = node.at("width").expression(names, slots::configuration);
        memory.channels =
            node.wordOf("channels", {"RGBA", "R", "A", "RG", "RA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE", "DEPTH"});
        memory.type = node.find("channel_type") != nullptr
                          ? node.templateOf("channel_type", names, slots::configuration)
                          : TextTemplate::parse("unorm_int8", names, node.place);
        if ((memory.depth && (!memory.height || memory.layers)) || (memory.parent && (memory.depth || memory.layers)))
            node.fail("an image with 'depth' needs 'height' and has no 'layers', and one from a buffer is 1D or 2D");
        return;
    }
    memory.type = node.at("type").textTemplate(names, slots::configuration);
    if (static_cast<bool>(memory.width) != static_cast<bool>(memory.height))
        node.fail("a picture needs both 'width' and 'height'");
    if (!memory.width || memory.layout == "points")
        memory.count = node.at("count").expression(names, slots::configuration);
}

void checkName(const Node& node, const std::string& name, const Names& names, const Problem& problem)
{
    if (!isIdentifier(name))
        node.fail(inQuotes(name) + " is not a name: use letters, digits and _");
    if (names.contains(name) || problem.findMemory(name) ||
        std::ranges::count(problem.samplers, name, &SamplerSpec::name) > 0)
        node.fail("the name " + inQuotes(name) + " is taken");
    if (problem.memory.size() + problem.samplers.size() >= Problem::maxItems)
        node.fail(formatText("there are more than the limit of {} buffers and images", Problem::maxItems));
}

} // namespace

void readMemory(const Node& root, const Names& names, Problem& problem)
{
    // A counter may be written below the buffer that it counts.
    struct Counted {
        std::size_t memory;
        const Node* counter;
        Names names;
    };
    std::vector<Counted> counted;
    for (const bool images : {false, true}) {
        for (const Node& node : root.entriesOf(images ? "images" : "buffers")) {
            node.allowKeys(sharedKeys + (images ? "depth layers channels channel_type from_buffer row_pitch"
                                                : "type count parent offset order record used reduce"));
            for (const Turn& turn : turnsOf(node, names)) {
                MemorySpec memory{.name = node.key + turn.suffix, .place = node.place, .isImage = images};
                if (!readCondition(node, turn.names, memory.when))
                    continue;
                checkName(node, memory.name, names, problem);
                readShape(node, turn.names, problem, memory);
                readContent(node, turn.names, problem, memory);
                readChecks(node, turn.names, problem, memory);
                if (const Node* counter = node.find("used"))
                    counted.push_back({problem.memory.size(), counter, turn.names});
                problem.memory.push_back(std::move(memory));
            }
        }
    }
    for (const Counted& each : counted)
        problem.memory[each.memory].used = readMemoryName(*each.counter, each.names, problem);

    for (const Node& node : root.entriesOf("samplers")) {
        node.allowKeys("normalized addressing filter");
        checkName(node, node.key, names, problem);
        problem.samplers.push_back(
            {node.key, node.flagOr("normalized", false),
             node.wordOf("addressing", {"clamp_to_edge", "none", "clamp", "repeat", "mirrored_repeat"}),
             node.wordOf("filter", {"nearest", "linear"})});
    }
}

} // namespace ndtune
