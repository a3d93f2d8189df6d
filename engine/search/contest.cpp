#include "engine/search/contest.h"

namespace ndtune {

Contest::Contest(const SearchRequest& request, Executor& executor, RunObserver& observer, const std::stop_token& stop)
    : ledger(request, executor, observer, stop), baseline(request.info.baseline), m_observer(observer)
{
    if (request.info.mode == Mode::Auto && request.info.space->size() > 0)
        guide = std::make_unique<Guide>(ledger);
}

void Contest::warn(const std::string& text)
{
    warnings.push_back(text);
    m_observer.noted(Severity::Warning, text);
}

Prospect Contest::Standing::gain() const
{
    if (!baseline || challengers.empty())
        return {};
    return {baseline->value - challengers.front().value, baseline->variance + challengers.front().variance};
}

Contest::Standing Contest::standing()
{
    Standing standing;
    const auto baselineTrial = ledger.run().find(baseline);
    for (const Belief& belief : guide ? guide->beliefs() : ledger.estimates().working) {
        if (belief.trial == baselineTrial)
            standing.baseline = belief;
        else if (ledger.trial(belief.trial).verified)
            standing.challengers.push_back(belief);
    }
    return standing;
}

} // namespace ndtune
