#include "engine/session/suspects.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/plan.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::size_t maxNamedSuspects = 6;

/// The lower ones are named, if there are any.
enum class Suspicion { Strong, Likely, Possible, Remote };

struct Suspect {
    Suspicion suspicion = Suspicion::Remote;
    std::string why;
    Place place;
    std::string setting; ///< "ni = 1"
};

Suspect suspectOfNoWork(const Value& value, const std::vector<ScalarUse>& uses, const Size3& gws)
{
    using enum ScalarUse::Role;
    const double number = toNumber(value).value_or(0);
    const bool isPlaceholder = std::holds_alternative<std::int64_t>(value) && number <= 1;
    Suspect suspect{isPlaceholder ? Suspicion::Possible : Suspicion::Remote};
    for (const ScalarUse& use : uses) {
        const auto extent = use.axis ? static_cast<double>(gws.at(*use.axis)) : 0;
        if (use.role == Bound && number < extent / 2)
            return {Suspicion::Strong, formatText("{} compares it with the work-item's {}, which runs to {}",
                                                  shortPlace(use.place), "xyz"[use.axis.value_or(0)], extent)};
        if (use.role == LoopBound && isPlaceholder)
            suspect = {Suspicion::Likely, "it ends the loop at " + shortPlace(use.place)};
        if (use.role == Stride)
            suspect = {Suspicion::Likely, "a stride at " + shortPlace(use.place)};
    }
    return suspect;
}

Suspect suspectOfNotFinite(const Value& value, const std::vector<ScalarUse>& uses)
{
    const bool isZero = toNumber(value) == 0;
    const auto divides = std::ranges::find(uses, ScalarUse::Role::Divisor, &ScalarUse::role);
    if (divides != uses.end())
        return {isZero ? Suspicion::Strong : Suspicion::Possible, "a divisor at " + shortPlace(divides->place)};
    return {isZero ? Suspicion::Likely : Suspicion::Remote};
}

} // namespace

std::string suspectArguments(Reason reason, UnitAnalysis& analysis, const Configuration& configuration,
                             const LaunchSurvey& survey)
{
    const TuningUnit& unit = analysis.unit();
    std::vector<Suspect> suspects;
    for (const UnitLaunch& launch : unit.stageLaunches(configuration)) {
        Variables variables = unit.problem->variables(unit.device, launch.parameters);
        setLocalSize(variables, launch.lws);
        const auto given = presentArguments(unit.problem->stages[launch.stage], variables);
        const KernelFacts* facts = analysis.facts(launch.stage, launch.parameters);
        const std::size_t place = launch.stage - unit.scope.first;
        const auto names =
            place < survey.argumentNames.size() ? survey.argumentNames[place] : std::vector<std::string>();
        for (std::size_t position = 0; position < given.size(); ++position) {
            if (given[position]->kind != ArgumentSpec::Kind::Numbers || given[position]->numbers.size() != 1)
                continue;
            const Value value = given[position]->numbers.front().value(variables);
            const auto uses = facts != nullptr && position < facts->arguments.size() ? facts->arguments[position].uses
                                                                                     : std::vector<ScalarUse>();
            Suspect& suspect = suspects.emplace_back(reason == Reason::NoWork ? suspectOfNoWork(value, uses, launch.gws)
                                                                              : suspectOfNotFinite(value, uses));
            const bool named = position < names.size() && !names[position].empty();
            suspect.place = given[position]->place;
            suspect.setting = formatText("{} = {}", named ? names[position] : formatText("argument {}", position + 1),
                                         toString(value));
        }
    }
    if (suspects.empty())
        return {};

    std::ranges::stable_sort(suspects, {}, &Suspect::suspicion);
    const Suspect& first = suspects.front();
    std::vector<std::string> named;
    for (const Suspect& suspect : suspects) {
        if (suspect.suspicion == first.suspicion && named.size() < maxNamedSuspects)
            named.push_back(suspect.setting + (suspect.why.empty() ? "" : " (" + suspect.why + ")"));
    }
    return formatText(" {} {}. Check 'args' at {}.",
                      first.suspicion == Suspicion::Remote ? "Its numbers are" : "The likely cause is",
                      join(named, first.suspicion == Suspicion::Remote ? ", " : " or "), shortPlace(first.place));
}

} // namespace ndtune
