#include "engine/session/rewriterows.h"

#include "engine/base/format.h"
#include "engine/problem/plan.h"
#include "engine/problem/rewrittenstages.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "engine/search/journal.h"
#include "engine/session/rewritestage.h"

#include <algorithm>

namespace ndtune {

void addRewrite(const Run& run, const Configuration& configuration, Row& row)
{
    const std::string recipe = recipeOf(configuration);
    const RewriteOutcome* outcome = run.result ? run.result->rewrite.get() : nullptr;
    if (recipe.empty())
        return;
    row.parameters.erase(rewriteAxisName);
    if (outcome != nullptr && outcome->winner && outcome->winner->recipe == recipe)
        row.rewrite = std::make_shared<const RewrittenKernel>(*outcome->winner);
    else
        row.rewrite = RewritableStage(tuningUnitOf(run.info), row.parameters, {}, {}).rewrite(parseRecipe(recipe));
    if (row.rewrite->mapping.dimensions != 0)
        row.gws = run.info.rules.gws;
    // The analyser has shown that the kernel cannot tell its local size.
    row.overridesProgram = outcome != nullptr && !outcome->dependsOnGroup;
}

std::shared_ptr<const Problem> problemFor(const TuningUnit& unit, const Configuration& configuration,
                                          const std::stop_token& stop)
{
    const std::string recipe = recipeOf(configuration);
    if (recipe.empty())
        return unit.problem;
    RewrittenKernels kernels(unit.problem->stages.size());
    kernels[unit.scope.first] = RewritableStage(unit, configuration.parameters, {}, stop).rewrite(parseRecipe(recipe));
    return withReplacements(*unit.problem, kernels);
}

Run withoutRewrites(const Run& run)
{
    Run plain;
    plain.info = run.info;
    if (run.result && recipeOf(run.result->best).empty())
        plain.result = run.result;
    for (const Measurement& measurement : measurementsOf(run)) {
        if (recipeOf(measurement.configuration).empty())
            plain.add(measurement);
    }
    return plain;
}

std::optional<std::string> whyRewriteUnusable(const Row& row, const Problem& problem, std::size_t index,
                                              const Variables& variables)
{
    if (!row.rewrite)
        return std::nullopt;
    const StageSpec& stage = problem.stages[index];
    const auto& [constants, memory, written] = row.rewrite->terms;
    if (row.sourceHash != stage.sourceHash)
        return "its kernel was rewritten from another source, or for other build options";
    if (!constants.empty() && row.argumentsHash != stage.argumentsHash)
        return "its kernel has arguments compiled in, and the arguments have changed";
    for (const auto& [first, second] : overlappingArguments(problem, stage, variables)) {
        if (std::ranges::count(written, first) + std::ranges::count(written, second) > 0)
            return formatText("its kernel needs the arguments {} and {} not to share memory", first + 1, second + 1);
    }
    if (!row.rewrite->mapping.covers(globalSize(stage, variables), evaluateSize(stage.offset, variables, 0)))
        return "its kernel cannot count as far as this launch does";
    return std::nullopt;
}

void openRewrittenRows(RunnerClient& runner, TableChoice& chosen)
{
    OpenProblem opened = runner.opened();
    RewrittenKernels kernels;
    for (std::size_t stage = 0; stage < chosen.rows.size(); ++stage) {
        kernels.push_back(chosen.rows[stage] != nullptr ? chosen.rows[stage]->rewrite : nullptr);
        if (kernels.back() && opened.problem->stages[stage].isFree() && !chosen.byRule.contains(stage))
            chosen.choice.lws[stage] = chosen.rows[stage]->lws;
    }
    if (std::ranges::any_of(kernels, [](const auto& kernel) { return kernel != nullptr; })) {
        opened.problem = withReplacements(*opened.problem, kernels);
        runner.open(std::move(opened));
    }
}

} // namespace ndtune
