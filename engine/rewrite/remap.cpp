#include "engine/rewrite/remap.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/codewriter.h"
#include "engine/rewrite/independence.h"
#include "engine/rewrite/mergewriter.h"
#include "engine/rewrite/sourcelines.h"

#include <algorithm>
#include <functional>

namespace ndtune {

namespace {

/// More items than this are left to a plain loop.
constexpr std::uint64_t maxUnrolledItems = 64;
constexpr const char* helperHead = "__attribute__((always_inline)) void ";

/// Writes the new kernel, and the two functions that it calls.
class RemapWriter {
public:
    RemapWriter(Draft& draft, RewriteKind blamed)
        : m_draft(draft), m_kernel(draft.tree.kernel()), m_factors(draft.recipe.factors),
          m_dimensions(draft.result.mapping.dimensions), m_item(draft, blamed), m_code(draft.indentation())
    {
    }

    void write()
    {
        const std::uint64_t count = volume(m_factors);
        const auto plan = count > 1 && count <= maxUnrolledItems ? planMerge(m_draft, m_item) : std::nullopt;
        const auto merged = plan ? writeMergedBody(m_draft, m_item, *plan) : std::nullopt;

        std::vector<std::string> values;
        for (const ItemValue& value : m_item.values())
            values.push_back("const size_t " + m_item.nameOf(value));
        const std::string head =
            formatText("{}{}({})\n", helperHead, functionName("_item"), m_draft.parameterList(false, values));
        const std::string kernel = kernelText(merged.has_value());
        const std::string_view blanks = indentationAt(m_draft.tree.text, m_kernel.span.begin);
        const bool startsLine = blanks.data() + blanks.size() == &m_draft.tree.text[m_kernel.span.begin];
        m_draft.replaceAcrossConditionals({m_kernel.span.begin, m_kernel.body.span.begin},
                                          (startsLine ? "" : "\n") + m_item.opening() + head);
        std::string rest;
        if (merged)
            rest =
                formatText("\n\n// Takes {} items through the kernel together. If a guard turns one of them away, it "
                           "has no effect.\n{}{}({})\n{}",
                           count, helperHead, functionName("_items"), m_draft.parameterList(false, mergedValues(true)),
                           trimmed(*merged));
        m_draft.edits.insert(m_kernel.span.end, rest + m_item.closing() + "\n\n" + kernel);
    }

private:
    const std::string& name(const char* prefix, std::size_t axis) { return axisName(m_draft, prefix, axis); }
    const std::string& functionName(const char* ending) { return m_draft.name(m_kernel.name + ending); }

    /// As the merged function declares them, or as the kernel passes them.
    std::vector<std::string> mergedValues(bool declared)
    {
        std::vector<std::string> all;
        for (const ItemValue& value : m_item.values()) {
            const bool isId = value.kind == ItemValue::Kind::Id;
            if (isId && (m_factors[value.axis] > 1 || !declared))
                all.push_back((declared ? "const int " : "") + name("first_", value.axis));
            else
                all.push_back((declared ? "const size_t " : "") + m_item.nameOf(value));
            if (isId && m_draft.recipe.spaced[value.axis])
                all.push_back((declared ? "const int " : "") + name("step_", value.axis));
        }
        all.push_back((declared ? "bool *" : "&") + m_draft.name("merged"));
        return all;
    }

    void writeCall(const char* ending, const std::vector<std::string>& values)
    {
        std::vector<std::string> arguments;
        for (const std::size_t parameter : m_kernel.parameters)
            arguments.push_back(m_draft.tree.variables[parameter].name);
        arguments.insert(arguments.end(), values.begin(), values.end());
        m_code.line(formatText("{}({});", functionName(ending), join(arguments, ", ")));
    }

    void writeItemCall(const std::function<std::string(std::size_t)>& position)
    {
        std::vector<std::string> values;
        for (const ItemValue& value : m_item.values())
            values.push_back(value.kind == ItemValue::Kind::Id ? position(value.axis) : m_item.nameOf(value));
        writeCall("_item", values);
    }

    void writePositions(std::size_t axis)
    {
        const Size3& order = m_draft.result.mapping.order;
        const auto along = std::ranges::find(order, axis) - order.begin();
        const std::string& offset = name("offset_", axis);
        m_code.line(formatText("const int {} = get_global_offset({}), {} = {} + {};", offset, along, name("end_", axis),
                               offset, name("size_", axis)));
        std::string first = formatText("get_global_id({})", along);
        if (m_draft.recipe.spaced[axis]) {
            m_code.line(formatText("const int {} = get_local_size({});", name("step_", axis), along));
            first = formatText("(int){0} + ((int){0} - (int)get_local_id({1}) - {2}) * {3}", first, along, offset,
                               m_factors[axis] - 1);
        } else if (m_factors[axis] > 1) {
            first = formatText("{0} + ((int){1} - {0}) * {2}", offset, first, m_factors[axis]);
        }
        m_code.line(formatText("const int {} = {};", name("first_", axis), first));
    }

    /// The position of the item that is `steps` after the first.
    std::string after(std::size_t axis, const std::string& steps)
    {
        return name("first_", axis) +
               (m_factors[axis] == 1
                    ? ""
                    : " + " + steps + (m_draft.recipe.spaced[axis] ? " * " + name("step_", axis) : ""));
    }

    std::string areInRange(const std::function<std::string(std::size_t)>& position)
    {
        std::vector<std::string> tests;
        for (std::size_t axis = 0; axis < m_dimensions; ++axis)
            tests.push_back(position(axis) + " < " + name("end_", axis));
        return join(tests, " && ");
    }

    void writeItemLoop(bool isWhole)
    {
        const auto position = [&](std::size_t axis) { return itemPosition(m_draft, axis); };
        const bool loops = volume(m_factors) > 1;
        if (loops) {
            m_code.line(isWhole ? "#pragma unroll" : "#pragma unroll 1");
            m_code.open(formatText("for (int {0} = 0; {0} < {1}; ++{0})", m_draft.name("copy"), volume(m_factors)));
        }
        if (!isWhole)
            m_code.open("if (" + areInRange(position) + ")");
        writeItemCall(position);
        if (!isWhole)
            m_code.close();
        if (loops)
            m_code.close();
    }

    std::string kernelText(bool merges)
    {
        std::vector<std::string> sizes;
        m_code.open("");
        for (const std::string& line : m_draft.prologue)
            m_code.line(line);
        for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
            sizes.push_back("const int " + name("size_", axis));
            writePositions(axis);
        }
        if (const std::uint64_t count = volume(m_factors); count > 1 && count <= maxUnrolledItems) {
            const auto last = [&](std::size_t axis) { return after(axis, std::to_string(m_factors[axis] - 1)); };
            m_code.open("if (" + areInRange(last) + ")");
            if (merges) {
                m_code.line(formatText("bool {} = false;", m_draft.name("merged")));
                writeCall("_items", mergedValues(false));
                m_code.line(formatText("if ({})\n{}return;", m_draft.name("merged"), m_draft.indentation()));
            } else {
                writeItemLoop(true);
                m_code.line("return;");
            }
            m_code.close();
        }
        writeItemLoop(false);
        m_code.close();

        const SourceSpan list = *m_kernel.parameterList;
        const SourceEdits original(m_draft.tree);
        return formatText(
            "{}{}{}\n{}", original.writeCompiled({m_kernel.span.begin, list.begin}), m_draft.parameterList(true, sizes),
            trimmed(original.writeCompiled({list.end, m_kernel.body.span.begin})), trimmed(m_code.text()));
    }

    Draft& m_draft;
    const TreeFunction& m_kernel;
    const Size3& m_factors;
    std::size_t m_dimensions;
    ItemFunction m_item;
    CodeWriter m_code;
};

} // namespace

void remapItems(Draft& draft)
{
    const RewriteKind blamed = draft.recipe.has(RewriteKind::Coarsen) ? RewriteKind::Coarsen : RewriteKind::Reorder;
    draft.result.mapping.dimensions = std::max(draft.result.mapping.dimensions, draft.launch.dimensions);
    checkItemsAreIndependent(draft, blamed);
    RemapWriter(draft, blamed).write();
}

} // namespace ndtune
