#include "gui/model/rewrittenrun.h"

#include "engine/qt/noslots.h"
#include "engine/session/rewritestage.h"

#include <utility>
#include <vector>

namespace ndtune {

namespace {

Run trialsWithRecipe(const Run& source, const std::string& recipe)
{
    Run run;
    run.info = source.info;
    std::vector<Configuration> tried;
    for (const Trial& trial : source.trials()) {
        if (recipeOf(trial.configuration) != recipe)
            continue;
        const Configuration& plain = tried.emplace_back(withRecipe(trial.configuration, {}));
        for (const Sample& sample : trial.samples)
            run.add({plain, sample.phase, {.status = Status::Ok, .ms = sample.ms}, sample.atSeconds});
        if (trial.status != Status::Ok)
            run.add({plain, Phase::Explore, {.status = trial.status, .detail = trial.detail}});
    }
    run.info.space = std::make_shared<const Space>(Space::of(tried));
    // A baseline that names the recipe is on no axis, so the map does not mark one.
    run.info.baseline = run.info.origin = withRecipe(tried.at(0), recipe);
    if (source.result && recipeOf(source.result->best) == recipe) {
        run.result = source.result;
        run.result->best = withRecipe(source.result->best, {});
        run.result->baseline = run.info.baseline;
        run.result->ties.clear();
    }
    return run;
}

} // namespace

void RewrittenRun::follow(const RunPointer& run)
{
    std::string recipe =
        run && run->selected() && run->index().run().find(*run->selected()) ? recipeOf(*run->selected()) : "";
    if (const auto winner = run ? run->index().winner() : std::optional<std::size_t>(); recipe.empty() && winner)
        recipe = recipeOf(run->index().trial(*winner).configuration);
    if (recipe.empty()) {
        *this = {};
        return;
    }
    const Run& source = run->index().run();
    if (run != m_source.lock() || recipe != m_recipe || source.launches() != m_launches ||
        source.result.has_value() != m_hadResult) {
        m_run = std::make_shared<RunDocument>(RunIndex(trialsWithRecipe(source, recipe)), run->state(), run->origin());
        m_recipe = recipe;
        m_source = run;
        m_launches = source.launches();
        m_hadResult = source.result.has_value();
    }
    if (run->selected() && recipeOf(*run->selected()) == recipe)
        m_run->select(withRecipe(*run->selected(), {}));
}

} // namespace ndtune
