#pragma once

#include "engine/problem/doubts.h"
#include "engine/search/search.h"
#include "engine/session/tracingexecutor.h"
#include "engine/session/workcheck.h"

namespace ndtune {

/// A runner's launches, with the checks that give a verdict its meaning: that the baseline does real work, that its
/// output can be trusted, and that the winner has no hazard.
class VerifyingExecutor : public TracingExecutor {
public:
    /// It may change the request's origin and baseline, and add configurations that must be tried.
    VerifyingExecutor(RunnerClient& runner, const TuningUnit& unit, SearchRequest& request, double timeoutSeconds,
                      RunObserver& observer, const std::stop_token& stop);

    std::optional<Inconclusive> assessBaseline(const Configuration& baseline, const std::stop_token& stop) override;
    std::optional<Outcome> vet(const Configuration& configuration, const std::stop_token& stop) override;
    void annotate(const Run& run, Result& result, const std::stop_token& stop) override;

    /// Whether a comparison with the baseline's output was found to prove nothing.
    bool hasObjection() const { return m_endedEarly || (m_work && (m_work->objection || m_work->isUnchecked)); }

private:
    Configuration reference() const { return m_selection.reference.value_or(m_origin); }
    Reference referenceKind() const;
    bool isReferenceTrusted();
    std::optional<Inconclusive> objectToHazard();
    std::optional<Inconclusive> objectToDraft() const;
    std::optional<Outcome> findSkippedWrites(const Configuration& configuration);
    void conclude(const Run& run, Result& result);
    void explainFailure(const Run& run, Result& result);
    void warn(std::string warning);

    RunObserver& m_observer;
    std::stop_token m_stop;
    Configuration m_origin;
    bool m_originIsTrusted = false;
    std::optional<Doubt> m_guessedLocal;
    std::optional<LaunchSurvey> m_survey;
    std::optional<WorkAssessment> m_work;
    bool m_endedEarly = false;
    std::vector<std::string> m_warnings;
};

} // namespace ndtune
