#include "engine/rewrite/itemfunction.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/effects.h"
#include "engine/rewrite/sourcelines.h"

#include <algorithm>

namespace ndtune {

namespace {

using ValueKind = ItemValue::Kind;

/// The values that answer a built-in function. The questions about the group are only met where the analyser has shown
/// that their answers add up to the global id or size, so they are answered as for groups of one.
const std::vector<ValueKind>* valuesBehind(const TreeNode& node)
{
    static const std::map<std::string, std::vector<ValueKind>> queries{
        {"get_global_id", {ValueKind::Id}},
        {"get_global_size", {ValueKind::Size}},
        {"get_global_offset", {ValueKind::Offset}},
        {"get_group_id", {ValueKind::Id, ValueKind::Offset}},
        {"get_num_groups", {ValueKind::Size}},
        {"get_local_id", {}},
        {"get_local_size", {}},
        {"get_enqueued_local_size", {}}};
    const auto found = isBuiltIn(node) ? queries.find(node.text) : queries.end();
    return found != queries.end() ? &found->second : nullptr;
}

/// The call with its brackets, where its name is written out right in front of them.
std::optional<SourceSpan> writtenCall(const std::string& source, const TreeNode& call)
{
    std::size_t at = source.find_first_not_of(" \t\n", call.at + call.text.size());
    if (source.compare(call.at, call.text.size(), call.text) != 0 || at == std::string::npos || source[at] != '(')
        return std::nullopt;
    for (int depth = 0; at < source.size(); ++at) {
        depth += source[at] == '(' ? 1 : source[at] == ')' ? -1 : 0;
        if (depth == 0)
            return SourceSpan{call.at, at + 1};
    }
    return std::nullopt;
}

std::string definitionsOf(const std::map<std::string, std::string>& macros, bool undefine)
{
    std::string text;
    for (const auto& [name, definition] : macros)
        text += undefine ? "\n#undef " + name : definition + "\n";
    return text;
}

} // namespace

ItemFunction::ItemFunction(Draft& draft, RewriteKind blamed) : m_draft(draft), m_blamed(blamed), m_copied{0}
{
    const KernelTree& tree = draft.tree;
    forEachNode(tree, [&](const TreeNode& node) {
        for (const std::size_t axis : axesOf(node)) {
            for (const ValueKind kind : *valuesBehind(node))
                m_values.insert({kind, axis});
        }
    });
    for (std::size_t index = 1; index < tree.functions.size(); ++index) {
        if (findReached(tree, tree.functions[index].body, [&](const TreeNode& node) { return !axesOf(node).empty(); }))
            m_copied.insert(index);
    }
    std::map<std::size_t, std::string> copies;
    for (const std::size_t index : m_copied) {
        const TreeFunction& function = tree.functions[index];
        if (index == 0)
            continue;
        SourceEdits edits = editsOfCopy(function);
        const Macros macros = redirectCalls(function, edits);
        copies[function.span.end] = "\n\n" + prototypesFor(function) + definitionsOf(macros, false) +
                                    edits.write(function.span) + definitionsOf(macros, true) +
                                    (macros.empty() ? "" : "\n");
    }
    for (const auto& [offset, text] : copies)
        draft.edits.insert(offset, text);
    m_macros = redirectCalls(tree.kernel(), draft.edits);
}

const std::string& ItemFunction::nameOf(const ItemValue& value) const
{
    return m_draft.name(std::array{"item_", "size_", "offset_"}[static_cast<std::size_t>(value.kind)] +
                        std::string(1, "xyz"[value.axis]));
}

/// Along an axis that the launch lacks, the built-in function's own answer stays right.
std::vector<std::size_t> ItemFunction::axesOf(const TreeNode& call) const
{
    std::vector<std::size_t> axes;
    for (unsigned axis = 0; valuesBehind(call) != nullptr && axis < m_draft.result.mapping.dimensions; ++axis) {
        if (call.children.at(0).value.value_or(axis) == axis)
            axes.push_back(axis);
    }
    return axes;
}

bool ItemFunction::usesAxis(const TreeNode& node, std::size_t axis) const
{
    return findReached(m_draft.tree, node, [&](const TreeNode& call) {
               return std::ranges::count(axesOf(call), axis) > 0 &&
                      std::ranges::count(*valuesBehind(call), ValueKind::Id) > 0;
           }) != nullptr;
}

std::string ItemFunction::answer(const TreeNode& call, std::size_t axis) const
{
    const std::vector<ValueKind>& kinds = *valuesBehind(call);
    if (kinds.empty())
        return call.text == "get_local_id" ? "(size_t)0" : "(size_t)1";
    const std::string& first = nameOf({kinds.front(), axis});
    return kinds.size() == 1 ? first : formatText("({} - {})", first, nameOf({kinds.back(), axis}));
}

std::vector<std::string> ItemFunction::names(const std::string& prefix) const
{
    std::vector<std::string> all;
    for (const ItemValue& value : m_values)
        all.push_back(prefix + nameOf(value));
    return all;
}

std::string ItemFunction::macroFor(const TreeNode& call, const std::vector<const TreeNode*>& calls) const
{
    if (call.function) {
        std::vector<std::string> own;
        for (std::size_t index = 1; index <= call.children.size(); ++index)
            own.push_back(m_draft.name(formatText("argument_{}", index)));
        std::vector<std::string> all = names("");
        all.insert(all.end(), own.begin(), own.end());
        return formatText("#define {}({}) {}({})", call.text, join(own, ", "), m_draft.name(call.text + "_at"),
                          join(all, ", "));
    }
    std::set<std::size_t> axes;
    for (const TreeNode* other : calls)
        std::ranges::copy(axesOf(*other), std::inserter(axes, axes.end()));
    std::string choice;
    for (const std::size_t axis : axes)
        choice += formatText("(axis) == {} ? {} : ", axis, answer(call, axis));
    return formatText("#define {0}(axis) ({1}{0}(axis))", call.text, choice);
}

/// Edits the calls that are written out. Those that a macro brings are redirected by a further macro.
ItemFunction::Macros ItemFunction::redirectCalls(const TreeFunction& function, SourceEdits& edits) const
{
    const std::string& source = m_draft.tree.text;
    std::map<std::string, std::vector<const TreeNode*>> callsByName;
    forEachNode(function.body, [&](const TreeNode& node) {
        if (node.function ? m_copied.contains(*node.function) : !axesOf(node).empty())
            callsByName[node.text].push_back(&node);
    });
    Macros macros;
    for (const auto& [name, calls] : callsByName) {
        const auto isEditable = [&](const TreeNode* call) {
            return writtenCall(source, *call) && (call->function || call->children[0].value);
        };
        if (!std::ranges::all_of(calls, isEditable)) {
            for (const TreeNode* call : calls) {
                if (!call->function && !call->children[0].value && !variableUse(*call).changed.empty())
                    m_draft.refuse(m_blamed, call->at, "the axis of " + name + " changes a variable");
            }
            macros[name] = macroFor(*calls.front(), calls);
            continue;
        }
        for (const TreeNode* call : calls) {
            if (!call->function) {
                edits.replace(*writtenCall(source, *call), answer(*call, axesOf(*call).front()));
                continue;
            }
            const bool needsComma = !m_values.empty() && !call->children.empty();
            edits.replace({call->at, source.find('(', call->at) + 1},
                          m_draft.name(name + "_at") + "(" + join(names(""), ", ") + (needsComma ? ", " : ""));
        }
    }
    return macros;
}

SourceEdits ItemFunction::editsOfCopy(const TreeFunction& function) const
{
    const std::string& source = m_draft.tree.text;
    const SourceSpan name{function.at, function.at + function.name.size()};
    if (!function.parameterList || source.compare(name.begin, function.name.size(), function.name) != 0 ||
        !hasWholeConditionals(source.substr(function.span.begin, function.span.end - function.span.begin)))
        m_draft.refuse(m_blamed, function.at,
                       formatText("{} asks for the work-item's position, and the preprocessor puts that function "
                                  "together, so it cannot be given the position as an argument",
                                  inQuotes(function.name)));
    SourceEdits edits = m_draft.edits;
    edits.replace(name, m_draft.name(function.name + "_at"));
    const std::string values = join(names("const size_t "), ", ");
    if (function.parameters.empty() && !values.empty())
        edits.replace(*function.parameterList, values);
    else if (!values.empty())
        edits.insert(function.parameterList->begin, values + ", ");
    return edits;
}

/// Of the copies that the function calls and that are defined after it.
std::string ItemFunction::prototypesFor(const TreeFunction& function) const
{
    std::set<std::size_t> later;
    forEachNode(function.body, [&](const TreeNode& node) {
        if (node.function && m_copied.contains(*node.function) &&
            m_draft.tree.functions[*node.function].at > function.at)
            later.insert(*node.function);
    });
    std::string text;
    for (const std::size_t index : later) {
        const TreeFunction& callee = m_draft.tree.functions[index];
        text += editsOfCopy(callee).write({callee.span.begin, callee.parameterList->end + 1}) + ";\n";
    }
    return text;
}

std::string ItemFunction::opening() const
{
    return prototypesFor(m_draft.tree.kernel()) + definitionsOf(m_macros, false);
}

std::string ItemFunction::closing() const
{
    return definitionsOf(m_macros, true);
}

} // namespace ndtune
