#include "engine/rewrite/mergewriter.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/accumulators.h"
#include "engine/rewrite/codewriter.h"
#include "engine/rewrite/effects.h"
#include "engine/rewrite/sourcelines.h"
#include "engine/rewrite/unroll.h"

#include <algorithm>
#include <functional>

namespace ndtune {

namespace {

VariableUse variableUseOf(const std::vector<MergePiece>& pieces)
{
    VariableUse all;
    for (const MergePiece& piece : pieces) {
        for (const TreeNode* node : piece.nodes) {
            VariableUse use = variableUse(*node);
            all.used.merge(use.used);
            all.declared.merge(use.declared);
            all.changed.merge(use.changed);
        }
    }
    return all;
}

/// Each run of statements for one item after another is an unrolled loop, in which the user's statements stand as they
/// were written. A variable that outlives such a loop is kept in an array, with an element for each item.
class MergeWriter {
public:
    MergeWriter(Draft& draft, const ItemFunction& item, const MergePlan& plan)
        : m_draft(draft), m_tree(draft.tree), m_item(item), m_plan(plan), m_edits(draft.edits),
          m_code(draft.indentation()), m_count(volume(draft.recipe.factors)), m_copy(draft.name("copy"))
    {
    }

    std::optional<std::string> write()
    {
        findKept(m_plan.steps);
        if (!std::ranges::all_of(m_kept, [&](std::size_t variable) { return canBeKept(variable); }))
            return std::nullopt;
        m_code.open("");
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (m_item.passesAllValues() && isCoarsened(axis))
                m_code.line(formatText("const size_t {} = {};", axisName(m_draft, "item_", axis),
                                       axisName(m_draft, "first_", axis)));
        }
        for (const std::size_t parameter : m_tree.kernel().parameters) {
            if (m_kept.contains(parameter))
                declareArray(parameter, join(std::vector(m_count, m_tree.variables[parameter].name), ", "));
        }
        write(m_plan.steps);
        m_code.close();
        return m_hasClash ? std::nullopt : std::optional(m_code.text());
    }

private:
    bool isCoarsened(std::size_t axis) const
    {
        return m_draft.recipe.factors[axis] > 1 && m_item.values().contains({ItemValue::Kind::Id, axis});
    }

    void findKept(const std::vector<MergeStep>& steps)
    {
        for (const MergeStep& step : steps) {
            const VariableUse use = variableUseOf(step.pieces);
            for (const std::size_t variable : use.used) {
                if (m_plan.varying.contains(variable) && !use.declared.contains(variable))
                    m_kept.insert(variable);
            }
            for (const auto* inner : {&step.start, &step.steps, &step.otherwise})
                findKept(*inner);
        }
    }

    bool canBeKept(std::size_t index) const
    {
        const TreeVariable& variable = m_tree.variables[index];
        const TreeType::Form form = variable.type.form;
        // An array is reached through a pointer, whose size and address are not the array's.
        const auto needsArray = [&](const TreeNode& node) {
            return (node.kind == TreeNode::Kind::SizeOf || isUnary(node, "&")) && !node.children.empty() &&
                   node.children[0].variable == index;
        };
        return !variable.typeText.empty() && !variable.type.holdsPrivatePointer && form != TreeType::Form::Image &&
               form != TreeType::Form::Other && variable.extents.size() <= 1 &&
               (variable.extents.empty() || findNode(m_tree.kernel().body, needsArray) == nullptr);
    }

    const std::string& arrayOf(std::size_t variable) { return m_draft.name(m_tree.variables[variable].name + "_of"); }

    void declareArray(std::size_t index, const std::string& values = {})
    {
        const TreeVariable& variable = m_tree.variables[index];
        std::vector<std::uint64_t> extents = variable.extents;
        extents.insert(extents.begin(), m_count);
        m_code.line(declarationOf(variable.typeText, arrayOf(index), extents) +
                    (values.empty() ? ";" : " = {" + values + "};"));
    }

    std::string textOf(const TreeNode& node) const { return std::string(trimmed(m_edits.writeCompiled(node.span))); }

    void writeHint(const TreeNode& loop)
    {
        const std::string_view before = trimmed(std::string_view(m_tree.text).substr(0, loop.span.begin));
        const std::string_view line = trimmed(before.substr(before.rfind('\n') + 1));
        if (loop.hasUnrollHint && directiveName(line) == "pragma")
            m_code.line(line);
    }

    void write(const MergePiece& piece)
    {
        const TreeNode& first = *piece.nodes.front();
        const std::string_view margin = indentationAt(m_tree.text, first.span.begin);
        if (piece.form == MergePiece::Form::Printed) {
            const TreeVariable& variable = m_tree.variables[*first.variable];
            const bool isConst = variable.type.readOnly && !variable.typeText.ends_with('*');
            return m_code.line((isConst ? "const " : "") +
                                   declarationOf(variable.typeText, variable.name, variable.extents) +
                                   (first.children.empty() ? "" : " = " + textOf(first.children[0])) + ";",
                               margin);
        }
        if (piece.form == MergePiece::Form::LeaveIf || piece.form == MergePiece::Form::LeaveUnless) {
            const bool negates = piece.form == MergePiece::Form::LeaveUnless;
            m_code.line(formatText("if ({}{}{})", negates ? "!(" : "", textOf(first), negates ? ")" : ""), margin);
            return m_code.line(m_draft.indentation() + "return;");
        }
        std::string text(trimmed(m_edits.writeCompiled({first.span.begin, piece.nodes.back()->span.end})));
        const std::size_t next = m_tree.text.find_first_not_of(" \t\n", piece.nodes.back()->span.end);
        if (!text.ends_with(';') && (!text.ends_with('}') || m_tree.text[next] == ';'))
            text += ';';
        if (piece.form == MergePiece::Form::LoopBody)
            m_code.open("do");
        writeHint(first);
        m_code.line(text, margin);
        if (piece.form == MergePiece::Form::LoopBody)
            m_code.close(" while (0);");
    }

    void load(std::size_t index, bool changes)
    {
        const TreeVariable& variable = m_tree.variables[index];
        const std::string type = variable.typeText + (variable.extents.empty() ? "" : " *");
        m_code.line(formatText("{}{} = {}[{}];", changes || type.ends_with('*') ? "" : "const ",
                               declarationOf(type, variable.name), arrayOf(index), m_copy));
    }

    void store(std::size_t index, bool isDeclaredHere)
    {
        const TreeVariable& variable = m_tree.variables[index];
        if (variable.extents.empty())
            m_code.line(formatText("{}[{}] = {};", arrayOf(index), m_copy, variable.name));
        else if (isDeclaredHere)
            m_code.line(formatText("for (int {0} = 0; {0} < {1}; ++{0})\n{2}{3}[{4}][{0}] = {5}[{0}];",
                                   m_draft.name("element"), variable.extents[0], m_draft.indentation(), arrayOf(index),
                                   m_copy, variable.name));
    }

    void writePerItem(const std::vector<MergePiece>& pieces, const std::function<void()>& writeStatements)
    {
        const VariableUse use = variableUseOf(pieces);
        std::vector<std::size_t> kept;
        for (const std::size_t variable : m_kept) {
            if (use.declared.contains(variable))
                declareArray(variable);
            if (use.declared.contains(variable) || use.used.contains(variable))
                kept.push_back(variable);
        }
        m_code.line("#pragma unroll");
        m_code.open(formatText("for (int {0} = 0; {0} < {1}; ++{0})", m_copy, m_count));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto usesAxis = [&](const MergePiece& piece) {
                return std::ranges::any_of(piece.nodes,
                                           [&](const TreeNode* node) { return m_item.usesAxis(*node, axis); });
            };
            if (isCoarsened(axis) && std::ranges::any_of(pieces, usesAxis))
                m_code.line(
                    formatText("const size_t {} = {};", axisName(m_draft, "item_", axis), itemPosition(m_draft, axis)));
        }
        for (const std::size_t variable : kept) {
            if (use.declared.contains(variable))
                continue;
            load(variable, use.changed.contains(variable));
            const auto hasSameName = [&](std::size_t other) {
                return m_tree.variables[other].name == m_tree.variables[variable].name;
            };
            m_hasClash = m_hasClash || std::ranges::any_of(use.declared, hasSameName);
        }
        writeStatements();
        for (const std::size_t variable : kept) {
            if (use.changed.contains(variable))
                store(variable, use.declared.contains(variable));
        }
        m_code.close();
    }

    void moveAccumulators(const std::vector<Accumulator>& accumulators, bool loads)
    {
        std::vector<MergePiece> elements;
        for (const Accumulator& accumulator : accumulators)
            elements.push_back({{accumulator.accesses.front()}});
        writePerItem(elements, [&] {
            for (const Accumulator& accumulator : accumulators) {
                const std::string element = m_draft.edits.writeCompiled(accumulator.accesses.front()->span);
                const std::string value = valuesOf(accumulator) + "[" + m_copy + "]";
                m_code.line(formatText("{} = {};", loads ? value : element, loads ? element : value));
            }
        });
    }

    const std::string& valuesOf(const Accumulator& accumulator)
    {
        return m_draft.name(m_tree.variables[accumulator.buffer].name + "_value");
    }

    void writeLoop(const MergeStep& loop)
    {
        const auto& parts = loop.node->children;
        // What an outer loop keeps in registers is not in memory for this one to load.
        std::vector<Accumulator> accumulators = findAccumulators(m_draft, *loop.node);
        std::erase_if(accumulators,
                      [&](const Accumulator& each) { return !m_accumulated.insert(each.accesses.front()).second; });
        const bool startsApart = !loop.keepsHeader || !accumulators.empty();
        const bool needsScope = startsApart && parts[0].kind == TreeNode::Kind::Declarations;
        if (needsScope)
            m_code.open("");
        if (startsApart)
            write(loop.start);
        if (!accumulators.empty()) {
            m_code.open("if (" + textOf(parts[1]) + ")");
            for (const Accumulator& accumulator : accumulators) {
                m_code.line(
                    declarationOf(m_tree.variables[accumulator.buffer].pointeeText, valuesOf(accumulator), {m_count}) +
                    ";");
                for (const TreeNode* access : accumulator.accesses) {
                    m_edits.replace(access->span, valuesOf(accumulator) + "[" + m_copy + "]");
                    m_accumulated.insert(access);
                }
            }
            moveAccumulators(accumulators, true);
        }
        writeHint(*loop.node);
        if (m_draft.recipe.unroll != 0 && isWorthUnrolling(m_tree, *loop.node))
            m_code.line(formatText("#pragma unroll {}", m_draft.recipe.unroll));
        const std::string start = startsApart ? "" : textOf(parts[0]);
        m_code.open(formatText("for ({}{} {}; {})", start, start.ends_with(';') ? "" : ";", textOf(parts[1]),
                               loop.keepsHeader ? textOf(parts[2]) : ""));
        write(loop.steps);
        m_code.close();
        if (!accumulators.empty()) {
            moveAccumulators(accumulators, false);
            m_code.close();
        }
        if (needsScope)
            m_code.close();
    }

    void write(const MergeStep& step)
    {
        switch (step.kind) {
        case MergeStep::Kind::Once:
            return write(step.pieces);
        case MergeStep::Kind::PerItem:
            return writePerItem(step.pieces, [&] { write(step.pieces); });
        case MergeStep::Kind::Declare:
            return m_kept.contains(*step.node->variable) ? declareArray(*step.node->variable) : void();
        case MergeStep::Kind::Commit:
            return m_code.line(formatText("*{} = true;", m_draft.name("merged")));
        case MergeStep::Kind::Loop:
            return writeLoop(step);
        case MergeStep::Kind::Scope:
        case MergeStep::Kind::Branch:
            m_code.open(step.node != nullptr ? "if (" + textOf(step.node->children[0]) + ")" : "");
            write(step.steps);
            if (!step.otherwise.empty())
                m_code.otherwise();
            write(step.otherwise);
            m_code.close();
        }
    }

    template <typename Part>
    void write(const std::vector<Part>& parts)
    {
        for (const Part& part : parts)
            write(part);
    }

    Draft& m_draft;
    const KernelTree& m_tree;
    const ItemFunction& m_item;
    const MergePlan& m_plan;
    SourceEdits m_edits;
    CodeWriter m_code;
    std::uint64_t m_count;
    std::string m_copy;
    std::set<std::size_t> m_kept;
    std::set<const TreeNode*> m_accumulated;
    bool m_hasClash = false; ///< one loop would need two variables of one name
};

} // namespace

const std::string& axisName(Draft& draft, const char* prefix, std::size_t axis)
{
    return draft.name(prefix + std::string(1, "xyz"[axis]));
}

std::string itemPosition(Draft& draft, std::size_t axis)
{
    const Size3& factors = draft.recipe.factors;
    const std::uint64_t inner = volume({axis > 0 ? factors[0] : 1, axis > 1 ? factors[1] : 1, 1});
    if (factors[axis] == 1)
        return axisName(draft, "first_", axis);
    return formatText("{} + {}{}{}{}", axisName(draft, "first_", axis), draft.name("copy"),
                      inner > 1 ? formatText(" / {}", inner) : "",
                      inner * factors[axis] < volume(factors) ? formatText(" % {}", factors[axis]) : "",
                      draft.recipe.spaced[axis] ? " * " + axisName(draft, "step_", axis) : "");
}

std::optional<std::string> writeMergedBody(Draft& draft, const ItemFunction& item, const MergePlan& plan)
{
    return MergeWriter(draft, item, plan).write();
}

} // namespace ndtune
