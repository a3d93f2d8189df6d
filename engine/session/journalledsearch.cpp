#include "engine/session/journalledsearch.h"

#include "engine/search/journal.h"
#include "engine/session/rewritestage.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Writes each event down before anyone else hears of it.
class Recorder : public RunObserver {
public:
    Recorder(Journal& journal, bool resume, RunObserver& next) : m_journal(journal), m_resume(resume), m_next(next) {}

    void started(const RunInfo& info) override
    {
        m_journal.begin(info, m_resume);
        m_next.started(info);
    }
    void measured(const Measurement& measurement, bool resumed) override
    {
        if (!resumed)
            m_journal.append(measurement);
        m_next.measured(measurement, resumed);
    }
    void finished(const Run& run) override
    {
        m_journal.end(*run.result);
        m_next.finished(run);
    }
    void progressed(const Progress& progress) override { m_next.progressed(progress); }
    void noted(Severity severity, const std::string& text) override { m_next.noted(severity, text); }

private:
    Journal& m_journal;
    bool m_resume;
    RunObserver& m_next;
};

/// Whether the run was made by a release that took any output for a reference, and looked for no hazards. Its launches
/// stand, but its verdict must be reached again.
bool predatesChecks(const Result& then, const RunInfo& now)
{
    // A recorded space has neither.
    return !then.reference && !now.argumentsHash.empty();
}

Run replay(const JournalledRun& earlier, const RunInfo& info, RunObserver& observer)
{
    Run run = earlier.run;
    run.info = info;
    observer.started(run.info);
    observer.noted(Severity::Note, info.key + ": the journal has this search complete; --retune searches again");
    for (const Measurement& measurement : earlier.measurements)
        observer.measured(measurement, true);
    observer.finished(run);
    return run;
}

} // namespace

Run journalledSearch(SearchRequest request, Executor& executor, Journal* journal, bool retune, RunObserver& observer,
                     const std::stop_token& stop)
{
    if (journal == nullptr)
        return search(request, executor, observer, stop);
    const JournalledRun* earlier = journal->find(request.info);
    if (earlier != nullptr && earlier->run.result && !earlier->run.result->stopped) {
        const RunInfo& then = earlier->run.info;
        if (retune || earlier->run.result->verdict == Verdict::Failed || then.seed != request.info.seed ||
            then.baseline != request.info.baseline)
            earlier = nullptr;
        else if (then.budget == request.info.budget && !predatesChecks(*earlier->run.result, request.info))
            return replay(*earlier, request.info, observer);
    }
    // This executor would take a rewritten kernel's launches for the original's.
    const auto isRewritten = [](const Measurement& each) { return !recipeOf(each.configuration).empty(); };
    if (earlier != nullptr && std::ranges::any_of(earlier->measurements, isRewritten))
        earlier = nullptr;
    if (earlier != nullptr)
        request.resumed = earlier->measurements;
    Recorder recorder(*journal, earlier != nullptr, observer);
    return search(request, executor, recorder, stop);
}

Run announce(RunInfo info, Result result, RunObserver& observer)
{
    Run run;
    run.info = std::move(info);
    observer.started(run.info);
    for (const auto& warning : result.warnings)
        observer.noted(Severity::Warning, warning);
    run.result = std::move(result);
    observer.finished(run);
    return run;
}

} // namespace ndtune
