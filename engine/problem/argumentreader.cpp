#include "engine/base/text.h"
#include "engine/problem/reading.h"

#include <algorithm>
#include <charconv>

namespace ndtune {

namespace {

using Kind = ArgumentSpec::Kind;

std::string readHexadecimal(const Node& node)
{
    const std::string& digits = node.text();
    std::string bytes;
    for (std::size_t at = 0; at + 1 < digits.size(); at += 2) {
        unsigned byte = 0;
        if (std::from_chars(&digits[at], &digits[at + 2], byte, 16).ptr == &digits[at + 2])
            bytes += static_cast<char>(byte);
    }
    if (bytes.empty() || bytes.size() * 2 != digits.size())
        node.fail("'bytes' needs two hexadecimal digits for each byte");
    return bytes;
}

void readValue(const Node& node, const Names& names, const Problem& problem, ArgumentSpec& argument)
{
    if (node.isText()) {
        const std::string name(trimmed(node.textTemplate(names, slots::none).expand()));
        const auto sampler = std::ranges::find(problem.samplers, name, &SamplerSpec::name);
        if (const auto memory = problem.findMemory(name)) {
            argument.kind = Kind::Memory;
            argument.index = *memory;
            return;
        }
        if (sampler != problem.samplers.end()) {
            argument.kind = Kind::Sampler;
            argument.index = static_cast<std::size_t>(sampler - problem.samplers.begin());
            return;
        }
        if (isIdentifier(name) && !names.contains(name) && name != "true" && name != "false")
            node.fail("the argument " + inQuotes(name) + " names no buffer, image, sampler, size or parameter");
    }
    argument.kind = Kind::Numbers;
    for (const Node& lane : node.itemsOrSelf())
        argument.numbers.push_back(lane.expression(names, slots::all));
    if (argument.numbers.empty())
        node.fail("a vector argument cannot be empty");
}

} // namespace

ArgumentSpec readArgument(const Node& node, const Names& names, const Problem& problem)
{
    ArgumentSpec argument{.place = node.place};
    if (node.kind != Node::Kind::Table) {
        readValue(node, names, problem, argument);
        return argument;
    }
    node.allowKeys("value type local_bytes bytes null when");
    const auto isForm = [](const Node& entry) { return entry.key != "type" && entry.key != "when"; };
    if (std::ranges::count_if(node.children, isForm) != 1)
        node.fail("an argument needs exactly one of value, local_bytes, bytes and null");

    if (const Node* value = node.find("value")) {
        readValue(*value, names, problem, argument);
    } else if (const Node* local = node.find("local_bytes")) {
        argument.kind = Kind::Local;
        argument.numbers.push_back(local->expression(names, slots::configuration | slots::localSize));
    } else if (const Node* bytes = node.find("bytes")) {
        argument.kind = Kind::Bytes;
        argument.bytes = readHexadecimal(*bytes);
    } else if (!node.at("null").flag()) {
        node.fail("'null' can only be true");
    }
    if (const Node* type = node.find("type")) {
        const std::string name = type->textTemplate(names, slots::none).expand();
        argument.type = parseElementType(name);
        if (!argument.type)
            type->fail(inQuotes(name) + " is not an OpenCL C scalar or vector type");
    }
    return argument;
}

} // namespace ndtune
