#include "engine/rewrite/draft.h"

#include "engine/base/format.h"
#include "engine/base/names.h"
#include "engine/base/text.h"
#include "engine/rewrite/sourcelines.h"

#include <algorithm>

namespace ndtune {

std::string declarationOf(const std::string& type, const std::string& name, const std::vector<std::uint64_t>& extents)
{
    std::string text = type + (type.ends_with('*') ? "" : " ") + name;
    for (const std::uint64_t extent : extents)
        text += formatText("[{}]", extent);
    return text;
}

Draft::Draft(const AnalysedKernel& kernel, const OriginalLaunch& launch, const Recipe& recipe)
    : kernel(kernel), tree(kernel.tree), launch(launch), recipe(recipe), edits(tree),
      parameters(tree.kernel().parameters.size()), result{.recipe = toString(recipe), .kernel = tree.kernel().name}
{
}

void Draft::refuse(RewriteKind kind, std::size_t offset, const std::string& reason) const
{
    throw RewriteRefused(kind, kernel.placeAt(offset), reason);
}

const std::string& Draft::name(const std::string& wish)
{
    const auto isTaken = [&](const std::string& name) {
        return mentionsName(tree.text, name) || kernel.options.find(name) != std::string::npos ||
               std::ranges::count(tree.variables, name, &TreeVariable::name) > 0 ||
               std::ranges::any_of(m_names, [&](const auto& given) { return given.second == name; });
    };
    if (!m_names.contains(wish)) {
        std::string name = wish;
        for (int number = 2; isTaken(name); ++number)
            name = formatText("{}{}", wish, number);
        m_names[wish] = name;
    }
    return m_names[wish];
}

std::string Draft::indentation(std::size_t steps) const
{
    const auto& statements = tree.kernel().body.children;
    const std::string_view own = statements.empty() ? "" : indentationAt(tree.text, statements.front().span.begin);
    std::string text;
    for (std::size_t step = 0; step < steps; ++step)
        text += own.empty() ? "    " : own.ends_with('\t') ? "\t" : own;
    return text;
}

std::string Draft::printedParameter(std::size_t index, bool isKernel) const
{
    const TreeVariable& variable = tree.argument(index);
    const Parameter& change = parameters[index];
    const bool isPointer = variable.type.form == TreeType::Form::Pointer;
    if (variable.typeText.empty())
        refuse(change.addsRestrict ? RewriteKind::NoAlias : RewriteKind::Constants, variable.at,
               "the type of " + inQuotes(variable.name) + " has no name that could be written again");
    const bool addsConst = (change.addsConst && variable.typeText.ends_with('*')) || (variable.isConst && !isPointer);
    return declarationOf((addsConst ? "const " : "") + variable.typeText,
                         (isKernel && (change.addsRestrict || variable.isRestrict) ? "restrict " : "") +
                             (isKernel && !change.newName.empty() ? change.newName : variable.name));
}

std::string Draft::parameterList(bool isKernel, const std::vector<std::string>& more) const
{
    const SourceSpan list = *tree.kernel().parameterList;
    SourceEdits changes(tree);
    bool isEditable = true;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const TreeVariable& variable = tree.argument(index);
        const Parameter& change = parameters[index];
        const SourceSpan name{variable.at, variable.at + variable.name.size()};
        const bool renames = isKernel && !change.newName.empty();
        const bool restricts = isKernel && change.addsRestrict;
        isEditable = isEditable && (isKernel || !variable.isRestrict);
        if (renames || restricts)
            isEditable =
                isEditable && !variable.inMacro && tree.text[tree.text.find_first_not_of(" \t\n", name.end)] != '[';
        if (renames)
            changes.replace(name, change.newName);
        if (restricts)
            changes.insert(name.begin, "restrict ");
        // Before a typedef or a macro that hides the star, const could apply to the pointer.
        if (change.addsConst && tree.text.find('*', variable.span.begin) < name.begin)
            changes.insert(variable.span.begin, "const ");
    }
    std::vector<std::string> parts;
    if (isEditable && !parameters.empty()) {
        const std::string text = changes.write(list);
        parts.push_back(hasWholeConditionals(text) ? text : changes.writeCompiled(list));
    }
    for (std::size_t index = 0; !isEditable && index < parameters.size(); ++index)
        parts.push_back("\n" + indentation() + printedParameter(index, isKernel));
    if (!more.empty())
        parts.push_back((parts.empty() ? "" : "\n" + indentation(2)) + join(more, ", "));
    return join(parts, ",");
}

void Draft::replaceAcrossConditionals(const SourceSpan& span, const std::string& text)
{
    const std::string old = tree.text.substr(span.begin, span.end - span.begin);
    edits.replace(span, hasWholeConditionals(old) ? text : "\n" + splitConditionals(old).directives + "\n" + text);
}

} // namespace ndtune
