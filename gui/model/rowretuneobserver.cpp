#include "gui/model/rowretuneobserver.h"

#include "engine/search/runinfo.h"

namespace ndtune {

void RowRetuneObserver::profiled(const OptimizeReport& report)
{
    for (const KernelReport& row : report.kernels) {
        if (row.outcome == KernelOutcome::Pending)
            m_keys.push_back(row.id);
    }
}

void RowRetuneObserver::stepped(const OptimizeProgress& progress)
{
    if (progress.step == OptimizeStep::Tune)
        m_searchedKey = m_keys.at(progress.number - 1);
    m_listener.noted(Severity::Note, toString(progress));
}

void RowRetuneObserver::started(const RunInfo& info)
{
    RunInfo ofRow = info;
    ofRow.key = m_searchedKey;
    m_listener.started(ofRow);
}

void RowRetuneObserver::noted(Severity severity, const std::string& text)
{
    if (severity == Severity::Warning)
        m_listener.noted(severity, text);
}

} // namespace ndtune
