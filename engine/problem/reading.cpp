#include "engine/problem/reading.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include <algorithm>

namespace ndtune {

std::vector<Turn> turnsOf(const Node& item, const Names& names)
{
    const Node* loop = item.find("for_each");
    if (loop == nullptr)
        return {{.names = names}};
    if (loop->entries().size() != 1 || loop->children[0].items().size() != 2)
        loop->fail("write for_each as { NAME = [FIRST, END] }");
    const Node& range = loop->children[0];
    if (!isIdentifier(range.key) || names.contains(range.key))
        loop->fail(inQuotes(range.key) + " cannot name a loop variable: it is taken, or is no identifier");
    const std::uint64_t first = range.children[0].expression(names, slots::none).count({}, 0);
    const std::uint64_t end = range.children[1].expression(names, slots::none).count({}, 0);
    if (end > first + Problem::maxItems)
        loop->fail(formatText("the loop has more than the limit of {} turns", Problem::maxItems));
    std::vector<Turn> turns;
    for (std::uint64_t index = first; index < end; ++index) {
        turns.push_back({names, range.key, "_" + std::to_string(index)});
        turns.back().names[range.key] = Expression::constant(static_cast<std::int64_t>(index));
    }
    return turns;
}

bool readCondition(const Node& item, const Names& names, Expression& when)
{
    const Expression condition = item.expressionOf("when", names, slots::configuration);
    if (!condition)
        return true;
    for (const Expression& part : condition.conjuncts()) {
        if (part.slotsUsed() != slots::none)
            when = condition;
        else if (!part.holds())
            return false;
    }
    return true;
}

InputFile readNamedFile(const Node& node, const Names& names, Problem& problem, std::uint64_t maxBytes)
{
    const std::string path = pathBeside(problem.path, node.textTemplate(names, slots::none).expand());
    try {
        return {path, problem.files.read(path, maxBytes)};
    } catch (const InputError& error) {
        // In double quotes, TOML has made a control character of the \b in "kernels\blur.cl".
        const bool windows = std::ranges::any_of(node.text(), [](unsigned char c) { return c == '\\' || c < ' '; });
        node.fail(printable(path) + " " + error.cause() + (windows ? "; write / between folders" : ""));
    }
}

MetricSpec readMetric(const Node& owner, const Names& names)
{
    const Node* metric = owner.find("metric");
    if (metric == nullptr)
        return {};
    metric->allowKeys("unit work");
    return {metric->at("unit").text(), metric->at("work").expression(names, slots::configuration & ~slots::parameters)};
}

std::size_t readMemoryName(const Node& node, const Names& names, const Problem& problem)
{
    const std::string name = node.textTemplate(names, slots::none).expand();
    const auto index = problem.findMemory(name);
    if (!index || problem.memory[*index].isImage)
        node.fail(formatText("{} names {}, but there is no such buffer", inQuotes(node.key), inQuotes(name)));
    return *index;
}

} // namespace ndtune
