#include "engine/rewrite/rewriter.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/rewrite/coarsen.h"
#include "engine/rewrite/constants.h"
#include "engine/rewrite/noalias.h"
#include "engine/rewrite/options.h"
#include "engine/rewrite/remap.h"
#include "engine/rewrite/reorder.h"
#include "engine/rewrite/sourcelines.h"
#include "engine/rewrite/unroll.h"

#include <algorithm>

namespace ndtune {

namespace {

/// For a kernel whose launch stays as it is.
void editInPlace(Draft& draft)
{
    const TreeFunction& kernel = draft.tree.kernel();
    if (!kernel.parameters.empty())
        draft.replaceAcrossConditionals(*kernel.parameterList, draft.parameterList(true));
    for (const std::string& line : draft.prologue)
        draft.edits.insert(kernel.body.span.begin + 1, "\n" + draft.indentation() + line);
}

/// An #if in the functions that asks about the compiler. The device's may take a branch that the analyser never read.
std::optional<std::size_t> findCompilerCondition(const KernelTree& tree)
{
    for (const TreeFunction& function : tree.functions) {
        const SourceSpan& span = function.span;
        for (const std::string_view line :
             split(std::string_view(tree.text).substr(span.begin, span.end - span.begin), "\n")) {
            const auto isReserved = [](std::string_view word) { return word.starts_with("__"); };
            if ((directiveName(line).starts_with("if") || directiveName(line) == "elif") &&
                std::ranges::any_of(split(line, " \t(!&|"), isReserved))
                return static_cast<std::size_t>(line.data() - tree.text.data());
        }
    }
    return std::nullopt;
}

/// For the rewrites that let accesses happen in another order.
void checkOrderIsFree(const Draft& draft, RewriteKind kind)
{
    if (draft.launch.race)
        throw RewriteRefused(kind, *draft.launch.race,
                             "work-items race here, so the result depends on the order of their accesses");
    if (const auto condition = findCompilerCondition(draft.tree))
        draft.refuse(kind, *condition, "the device's compiler may take another branch here than the analyser did");
}

void emptyOtherKernels(Draft& draft)
{
    for (const SourceSpan& span : draft.tree.otherKernels) {
        const std::string_view body = std::string_view(draft.tree.text).substr(span.begin, span.end - span.begin);
        const auto reachesBeyond = [](std::string_view line) {
            const std::string_view name = directiveName(line);
            return name == "define" || name == "undef" || (name == "pragma" && line.find("unroll") == line.npos);
        };
        if (hasWholeConditionals(body) && std::ranges::none_of(split(body, "\n"), reachesBeyond))
            draft.edits.replace(span, "{}");
    }
}

} // namespace

RewriteRefused::RewriteRefused(RewriteKind kind, Place place, std::string reason)
    : Error(formatText("{}:{}: {} is refused: {}", place.file, place.line, toString(kind), reason)), kind(kind),
      place(std::move(place)), reason(std::move(reason))
{
}

Place AnalysedKernel::placeAt(std::size_t offset) const
{
    const std::size_t end = tree.added.contains(offset) ? tree.added.begin : offset;
    return sourceLines(std::string_view(tree.text).substr(0, end), file).back().place;
}

AnalysedKernel analyseForRewriting(const KernelSource& source, const std::string& kernel,
                                   const AnalyserOptions& options)
{
    return {kernelTree(source, kernel, options), kernelFacts(source, kernel, options), source.name, source.options};
}

RewrittenKernel rewriteKernel(const AnalysedKernel& kernel, const OriginalLaunch& launch, const Recipe& recipe,
                              OtherKernels others)
{
    using Step = void (*)(Draft&);
    constexpr std::pair<RewriteKind, Step> steps[] = {
        {RewriteKind::NoAlias, addNoAlias},    {RewriteKind::Constants, addConstants},
        {RewriteKind::Coarsen, coarsenItems},  {RewriteKind::Reorder, reorderAxes},
        {RewriteKind::Unroll, addUnrollHints}, {RewriteKind::Options, addOptions}};
    Draft draft(kernel, launch, recipe);
    for (const auto& [kind, step] : steps) {
        if (!recipe.has(kind))
            continue;
        if (kernel.tree.calledAt && kind != RewriteKind::Unroll && kind != RewriteKind::Options)
            draft.refuse(kind, *kernel.tree.calledAt, "the kernel is also called here, with arguments of the caller's");
        if (kind == RewriteKind::NoAlias || kind == RewriteKind::Coarsen || kind == RewriteKind::Reorder)
            checkOrderIsFree(draft, kind);
        step(draft);
    }
    if (recipe.changesLaunch())
        remapItems(draft);
    else
        editInPlace(draft);
    if (others == OtherKernels::Emptied)
        emptyOtherKernels(draft);
    draft.result.source = draft.edits.write({0, kernel.tree.text.size()});
    return std::move(draft.result);
}

std::vector<std::string> describeTerms(const KernelTree& tree, const RewrittenKernel& rewritten)
{
    std::vector<std::string> terms;
    std::vector<std::string> names;
    for (const unsigned index : rewritten.terms.written)
        names.push_back(tree.argument(index).name);
    if (!names.empty() && rewritten.terms.memory.size() > 1)
        terms.push_back("no other argument shares memory with " + join(names, " or "));
    for (const auto& [index, bytes] : rewritten.terms.constants)
        terms.push_back(tree.argument(index).name + " is " + literalOf(*tree.argument(index).number, bytes));
    return terms;
}

} // namespace ndtune
