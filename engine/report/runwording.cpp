#include "engine/report/runwording.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/search/confirmedtime.h"

namespace ndtune {

std::string configurationName(const Configuration& configuration)
{
    return configuration == Configuration{} ? "the driver's choice" : toString(configuration);
}

std::string verdictSentence(const Run& run)
{
    if (!run.result)
        return "The search has not finished.";
    const Result& result = *run.result;
    const std::string best = configurationName(result.best);
    switch (result.verdict) {
    case Verdict::Faster:
        return formatText("{} is {}x faster than {} (95% interval {} to {}).", best, formatRatio(result.speedup),
                          configurationName(result.baseline), formatRatio(result.speedupInterval[0]),
                          formatRatio(result.speedupInterval[1]));
    case Verdict::NoGain:
        return result.stopped     ? "The search was stopped before it confirmed a gain. Keep " + best + "."
               : result.fixedSize ? "The size is fixed, so there was nothing to search."
                                  : "No measurable gain. Keep " + best + ".";
    case Verdict::FromTable:
        return "The table already has " + best + ", so nothing was searched.";
    case Verdict::Inconclusive:
        return "Inconclusive: " + result.advice;
    case Verdict::Failed:
        break;
    }
    return "Failed: " + result.failure;
}

double shownMs(const Run& run, const Trial& trial)
{
    const double confirmed = confirmedMs(run, trial.configuration);
    return confirmed > 0 ? confirmed : trial.medianMs();
}

} // namespace ndtune
