#include "engine/session/stagework.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/session/workcheck.h"

#include <array>

namespace ndtune {

std::vector<std::uint64_t> runProbe(RunnerClient& runner, const message::RunProbe& request, const std::stop_token& stop)
{
    try {
        return runner.probe(request, stop);
    } catch (const WorkFailed&) {
        return std::vector<std::uint64_t>(request.memory.size());
    }
}

std::optional<Inconclusive> objectToIdleStage(RunnerClient& runner, const TuningUnit& unit,
                                              const Configuration& baseline, double timeoutSeconds,
                                              const std::stop_token& stop)
{
    // Each stage's launch needs all those before it, so the cost grows with the square of their number.
    constexpr std::size_t maxStages = 32;
    Choice choice = ownChoice(*unit.problem, unit.device, baseline.parameters);
    applySizes(*unit.problem, unit.scope, baseline, choice);
    std::size_t checked = 0;
    for (const UnitLaunch& launch : unit.stageLaunches(baseline)) {
        const StageSpec& stage = unit.problem->stages[launch.stage];
        TuningUnit alone = unit;
        alone.scope = {launch.stage, launch.stage + 1};
        if ((!stage.isFree() && alone.ownParameters() == slots::none) || ++checked > maxStages)
            continue;
        const Configuration own = alone.configurationOf(choice);
        message::Selection selection = runner.select(alone.scope, own, timeoutSeconds);
        runner.launch(selection, std::array{Launch{own, true}}, [](const Outcome&) {}, stop);
        const std::optional<LaunchSurvey> survey = runner.survey();
        if (!survey)
            continue;
        UnitAnalysis analysis(alone, stop);
        const Prober probe = [&](Probe kind, const std::vector<std::uint64_t>& memory) {
            return runProbe(runner, {selection, kind, own, memory}, stop);
        };
        const auto objection = assessWork({analysis, own, *survey, false, probe}).objection;
        if (objection && objection->reason == Reason::NoWork)
            return Inconclusive{Reason::NoWork, formatText("The stage {} does no work that shows. {}",
                                                           inQuotes(stage.name), objection->advice)};
    }
    return std::nullopt;
}

} // namespace ndtune
