#include "engine/rewrite/recipe.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::string_view axisLetters = "xyz";

using StepValues = std::vector<std::string>;

bool readFactors(const StepValues& values, Recipe& recipe)
{
    for (std::size_t axis = 0; axis < std::min<std::size_t>(values.size(), 3); ++axis) {
        const bool spaced = values[axis].ends_with('s');
        const auto factor = parseInteger(values[axis].substr(0, values[axis].size() - (spaced ? 1 : 0)));
        if (!factor || *factor < 1)
            return false;
        recipe.factors[axis] = static_cast<std::uint64_t>(*factor);
        recipe.spaced[axis] = spaced && *factor > 1;
    }
    return !values.empty() && values.size() <= 3 && volume(recipe.factors) <= Recipe::maxItems;
}

bool readOrder(const StepValues& values, Recipe& recipe)
{
    for (std::size_t axis = 0; axis < std::min<std::size_t>(values.size(), 3); ++axis)
        recipe.order[axis] = values[axis].size() == 1 ? axisLetters.find(values[axis]) : axisLetters.npos;
    return !values.empty() && values.size() <= 3 && std::ranges::is_permutation(recipe.order, Recipe().order);
}

/// What the step should look like, where it does not.
std::optional<std::string> readStep(RewriteKind kind, const StepValues& values, Recipe& recipe)
{
    const auto unless = [](bool valid, std::string form) { return valid ? std::nullopt : std::optional(form); };
    switch (kind) {
    case RewriteKind::NoAlias:
        recipe.noAlias = true;
        return unless(values.empty(), "noalias, without a value");
    case RewriteKind::Constants:
        for (const std::string& name : values) {
            if (std::ranges::count(recipe.constants, name) == 0)
                recipe.constants.push_back(name);
        }
        return unless(!values.empty() && std::ranges::count(values, "") == 0, "constants=ARGUMENT[,ARGUMENT]...");
    case RewriteKind::Coarsen:
        return unless(readFactors(values, recipe),
                      formatText("coarsen=X,Y,Z with whole factors from 1, whose product is at most {}; an s after one "
                                 "puts the items a group's width apart",
                                 Recipe::maxItems));
    case RewriteKind::Reorder:
        return unless(readOrder(values, recipe), "reorder=y,x,z with each axis once");
    case RewriteKind::Unroll:
        recipe.unroll = static_cast<std::uint64_t>(values.size() == 1 ? parseInteger(values[0]).value_or(0) : 0);
        return unless(recipe.unroll >= 1 && recipe.unroll <= Recipe::maxUnroll,
                      formatText("unroll=N with N from 1 to {}", Recipe::maxUnroll));
    case RewriteKind::Options:
        recipe.options.insert(recipe.options.end(), values.begin(), values.end());
        return unless(!values.empty(), "options=OPTION[,OPTION]...");
    }
    return std::nullopt;
}

} // namespace

bool Recipe::has(RewriteKind kind) const
{
    return without(kind) != *this;
}

Recipe Recipe::without(RewriteKind kind) const
{
    const Recipe none;
    const auto from = [&](RewriteKind each) -> const Recipe& { return each == kind ? none : *this; };
    return {from(RewriteKind::NoAlias).noAlias, from(RewriteKind::Constants).constants,
            from(RewriteKind::Coarsen).factors, from(RewriteKind::Coarsen).spaced,
            from(RewriteKind::Reorder).order,   from(RewriteKind::Unroll).unroll,
            from(RewriteKind::Options).options};
}

std::string Recipe::step(RewriteKind kind) const
{
    StepValues values = kind == RewriteKind::Constants ? constants
                        : kind == RewriteKind::Options ? options
                        : kind == RewriteKind::Unroll  ? StepValues{std::to_string(unroll)}
                                                       : StepValues();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (kind == RewriteKind::Coarsen)
            values.push_back(std::to_string(factors[axis]) + (spaced[axis] ? "s" : ""));
        if (kind == RewriteKind::Reorder)
            values.emplace_back(1, axisLetters[order[axis]]);
    }
    return toString(kind) + (values.empty() ? "" : "=") + join(values, ",");
}

std::string toString(const Recipe& recipe)
{
    std::vector<std::string> steps;
    for (const RewriteKind kind : allRewriteKinds()) {
        if (recipe.has(kind))
            steps.push_back(recipe.step(kind));
    }
    return join(steps, " ");
}

Recipe parseRecipe(std::string_view steps)
{
    Recipe recipe;
    for (const std::string_view step : split(steps, " ")) {
        if (step.empty())
            continue;
        const std::size_t equals = step.find('=');
        const std::vector<RewriteKind> kinds = parseRewriteKinds(step.substr(0, equals));
        if (kinds.size() != 1)
            throw InputError(inQuotes(step) + " does not name one rewrite; give each its own --with");
        StepValues values;
        if (equals != std::string_view::npos) {
            for (const std::string_view value : split(step.substr(equals + 1), ","))
                values.emplace_back(value);
        }
        if (const auto form = readStep(kinds.front(), values, recipe))
            throw InputError(formatText("{} cannot be read; write {}", inQuotes(step), *form));
    }
    return recipe;
}

} // namespace ndtune
